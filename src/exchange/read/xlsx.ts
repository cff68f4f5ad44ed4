import readExcelFile from 'read-excel-file/universal';
import { type Workbook, workbookOf } from './workbook.ts';
import { XlsxLayout } from './xlsx-layout.ts';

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

export async function readXlsx(bytes: Buffer): Promise<Workbook> {
  const layout = new XlsxLayout(bytes);
  const sheets = await readExcelFile(new Uint8Array(bytes).buffer, { trim: false, parseNumber: numberText });
  return workbookOf(
    sheets.map(({ sheet, data }) => layout.apply({ name: sheet, rows: data.map((row) => row.map(cellText)) })),
    layout.warnings,
  );
}
