import { zipSync } from 'fflate';
import readExcelFile from 'read-excel-file/universal';
import { unpack } from './archive.ts';
import { type Workbook, workbookOf } from './workbook.ts';
import { XlsxLayout } from './xlsx-layout.ts';
import { withMarkedRuns } from './xlsx-runs.ts';

/** As Excel shows it: 15 significant digits, so 0.1 + 0.2 is 0.3. */
const numberText = (stored: string) =>
  /^-?\d+$/.test(stored) ? stored : String(Number(Number(stored).toPrecision(15)));

function cellText(value: unknown): string {
  return value instanceof Date
    ? value
        .toISOString()
        .replace(/(T00:00:00)?\.\d+Z$/, '')
        .replace('T', ' ')
    : String(value ?? '');
}

function opened(bytes: Buffer): { layout: XlsxLayout; archive: Uint8Array } {
  const { names, files } = unpack(bytes, (name) => /\.(xml|rels)$/.test(name));
  const marked = files.map(([name, part]) => [name, withMarkedRuns(part)]).filter(([, part]) => part);
  const archive = marked.length ? zipSync(Object.fromEntries([...files, ...marked]), { level: 0 }) : bytes;
  return { layout: new XlsxLayout(names, new Map(files)), archive };
}

export async function readXlsx(bytes: Buffer): Promise<Workbook> {
  const { layout, archive } = opened(bytes);
  const sheets = await readExcelFile(new Uint8Array(archive).buffer, { trim: false, parseNumber: numberText });
  return workbookOf(
    sheets.map(({ sheet, data }) => layout.apply({ name: sheet, rows: data.map((row) => row.map(cellText)) })),
    layout.warnings,
  );
}
