import { fork } from 'node:child_process';
import type { Readable } from 'node:stream';
import pLimit from 'p-limit';
import { Refusal } from '../../common/errors.ts';
import { packagePath } from '../../common/package.ts';
import type { ReaderReply } from './reader-process.ts';
import { fileTooLarge, LIMITS, type ReadOptions, tooLarge, type Workbook } from './workbook.ts';

const MOST_SECONDS = 120;
/** Each reader may take the whole memory cap. */
const readers = pLimit(2);

/** A stream's bytes, refused as soon as they pass the limit. */
export async function readBytes(stream: Readable): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream.iterator({ destroyOnReturn: false })) {
    size += chunk.length;
    if (size > LIMITS.fileBytes) throw fileTooLarge();
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** Parses a file in a process of its own under a memory cap, so that no file can stall or exhaust the server. */
export const readWorkbook = (bytes: Buffer, options: ReadOptions): Promise<Workbook> =>
  readers(readApart, bytes, options);

function readApart(bytes: Buffer, { fileName, encoding, delimiter }: ReadOptions): Promise<Workbook> {
  return new Promise((resolve, reject) => {
    const reader = fork(packagePath('dist/exchange/read/reader-process.js'), {
      execArgv: [`--max-old-space-size=${LIMITS.memoryMb}`],
      env: {},
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
      timeout: MOST_SECONDS * 1000,
    });
    reader.on('message', (reply: ReaderReply) =>
      'workbook' in reply ? resolve(reply.workbook) : reject(new Refusal(reply.code, reply.message)),
    );
    reader.on('error', reject);
    reader.on('close', () =>
      reject(tooLarge(`Reading the file took more than ${LIMITS.memoryMb} MB of memory or ${MOST_SECONDS} s.`)),
    );
    reader.send({ bytes, fileName, encoding, delimiter });
  });
}
