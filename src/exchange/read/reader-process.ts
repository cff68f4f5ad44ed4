// The entry of the process that parses one file.
import { Refusal } from '../../common/errors.ts';
import { plural } from '../../common/text.ts';
import { LIMITS, type ReadOptions, tooLarge, type Workbook } from './workbook.ts';

export type ReaderRequest = ReadOptions & { bytes: Buffer };
export type ReaderReply = { workbook: Workbook } | Pick<Refusal, 'code' | 'message'>;

const csv = async ({ bytes, ...options }: ReaderRequest) => (await import('./csv.ts')).readCsv(bytes, options);
const xlsx = async ({ bytes }: ReaderRequest) => (await import('./xlsx.ts')).readXlsx(bytes);
const reqif = async ({ bytes, fileName }: ReaderRequest) => (await import('./reqif.ts')).readReqif(bytes, fileName);

const READERS: Record<string, (request: ReaderRequest) => Promise<Workbook>> = {
  csv,
  tsv: csv,
  txt: csv,
  xlsx,
  xlsm: xlsx,
  reqif,
  xml: reqif,
  reqifz: async ({ bytes }) => (await import('./reqif.ts')).readReqifArchive(bytes),
};

async function read(request: ReaderRequest): Promise<Workbook> {
  const extension = /\.([a-z]+)$/i.exec(request.fileName)?.[1]?.toLowerCase() ?? 'csv';
  const reader = Object.hasOwn(READERS, extension) ? READERS[extension] : undefined;
  if (!reader)
    throw new Refusal(
      'invalid_file',
      `Tracegate does not read .${extension} files. Save it as .xlsx, .csv, .reqif or .reqifz.`,
    );
  if (request.bytes.length === 0) throw new Refusal('invalid_file', 'The file is empty.');
  const workbook = await reader(request);
  const rows = workbook.sheets.reduce((sum, sheet) => sum + sheet.rows.length, workbook.relations.length);
  if (rows > LIMITS.rows) throw tooLarge(`The file has more than the limit of ${plural(LIMITS.rows, 'row')}.`);
  if (workbook.sheets.some((sheet) => sheet.rows.some((row) => row.findLastIndex(Boolean) >= LIMITS.columns))) {
    throw tooLarge(
      `The file has more than the limit of ${plural(LIMITS.columns, 'column')}.`,
      'Delete the ones that you do not need.',
    );
  }
  return workbook;
}

process.once('message', async (request: ReaderRequest) => {
  const reply = await read(request).then(
    (workbook): ReaderReply => ({ workbook }),
    (error: Error): ReaderReply =>
      error instanceof Refusal
        ? { code: error.code, message: error.message }
        : {
            code: 'invalid_file',
            message: `The file is damaged, or is not what its name says (${error.message}). Save it again from the program that made it.`,
          },
  );
  process.send?.(reply, () => process.disconnect());
});
