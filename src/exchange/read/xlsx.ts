import readExcelFile from 'read-excel-file/universal';
import { listed, plural } from '../../common/text.ts';
import { unpack } from './archive.ts';
import { LIMITS, tooLarge, type Workbook, workbookOf } from './workbook.ts';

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

/** What the library would pass over in silence, and the sheets that it would spend minutes filling with empty cells. */
function inspect(bytes: Buffer): string[] {
  const { names, files } = unpack(bytes, (name) => /^xl\/worksheets\/[^/]+\.xml$/.test(name));
  const warnings = names
    .filter((name) => /^xl\/(media\/|embeddings\/|comments)/.test(name))
    .map((name) => `The attachment ${name} was not imported.`);
  for (const [name, content] of files) {
    const xml = content.toString('latin1');
    const sheet = `Worksheet ${/\d+/.exec(name)?.[0] ?? name}`;
    const lastRow = Number(
      /<c [^>]*?r="[A-Z]+(\d+)"/.exec(xml.slice(xml.lastIndexOf('<c ', xml.lastIndexOf('</v>'))))?.[1],
    );
    if (lastRow > LIMITS.rows)
      throw tooLarge(`${sheet} reaches row ${lastRow}, past the limit of ${plural(LIMITS.rows, 'row')}.`);
    const errors = [...xml.matchAll(/<c r="(\w+)"[^>]*? t="e"/g)].map(([, cell]) => cell as string);
    if (errors.length)
      warnings.push(`${sheet}: formula errors such as #REF! were read as empty cells, in ${listed(errors)}.`);
  }
  return warnings;
}

export async function readXlsx(bytes: Buffer): Promise<Workbook> {
  const warnings = inspect(bytes);
  const sheets = await readExcelFile(new Uint8Array(bytes).buffer, { trim: false, parseNumber: numberText });
  return workbookOf(
    sheets.map(({ sheet, data }) => ({ name: sheet, rows: data.map((row) => row.map(cellText)) })),
    warnings,
  );
}
