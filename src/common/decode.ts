import { isUtf8 } from 'node:buffer';
import { decodeBuffer } from 'encoding-sniffer';

/**
 * A file's text, by its byte order mark or XML declaration. Without either it is UTF-8 or, as Excel saves it,
 * Windows-1252. Statistical detectors were no use here: they read a UTF-8 file with a single "µ" as Latin-1.
 */
export const decodeText = (bytes: Buffer, encoding?: string): string =>
  decodeBuffer(bytes, { userEncoding: encoding, defaultEncoding: isUtf8(bytes) ? 'utf-8' : 'windows-1252' });
