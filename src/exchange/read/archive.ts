import { unzipSync } from 'fflate';
import { LIMITS, megabytes, tooLarge } from './workbook.ts';

/** The names in a zip archive, and the files that are `wanted`. No file can unpack to more than it declares. */
export function unpack(
  bytes: Buffer,
  wanted: (name: string) => boolean,
): { names: string[]; files: [string, Buffer][] } {
  const names: string[] = [];
  let size = 0;
  unzipSync(bytes, {
    filter({ name, originalSize }) {
      size += originalSize;
      if (!name.endsWith('/') && !/(^|\/)(__MACOSX\/|\.DS_Store$)/.test(name)) names.push(name);
      return false;
    },
  });
  if (size > LIMITS.unpackedBytes)
    throw tooLarge(`The file unpacks to more than the limit of ${megabytes(LIMITS.unpackedBytes)}.`);
  const chosen = new Set(names.filter(wanted));
  const files = Object.entries(unzipSync(bytes, { filter: ({ name }) => chosen.has(name) }));
  return { names, files: files.map(([name, data]) => [name, Buffer.from(data.buffer, data.byteOffset, data.length)]) };
}
