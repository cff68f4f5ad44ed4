import type { Readable } from 'node:stream';
import busboy from 'busboy';
import { Refusal } from '../common/errors.ts';
import { clip } from '../common/text.ts';
import { storable } from '../common/validation.ts';
import { readBytes } from '../exchange/read/read-file.ts';
import type { Visit } from './visit.ts';

/** The one file in a posted form. */
export function uploadedFile({ req }: Visit): Promise<{ fileName: string; bytes: Buffer }> {
  return new Promise((resolve, reject) => {
    const missing = () => reject(new Refusal('invalid_input', 'Choose a file first.'));
    if (!req.is('multipart/form-data')) return missing();
    const parser = busboy({ headers: req.headers, defParamCharset: 'utf8', limits: { files: 1, fields: 0 } });
    let reading = false;
    parser.on('file', (_name: string, stream: Readable, { filename = '' }) => {
      reading = Boolean(filename);
      stream.on('error', missing);
      readBytes(stream)
        .then((bytes) => (reading ? resolve({ fileName: storable(clip(filename, 200)), bytes }) : missing()), reject)
        .finally(() => stream.resume());
    });
    parser.on('error', missing).on('close', () => reading || missing());
    req.on('error', missing).pipe(parser);
  });
}
