import Papa from 'papaparse';
import { decodeText } from '../../common/decode.ts';
import { Refusal } from '../../common/errors.ts';
import { quote } from '../../common/text.ts';
import { withPlainLineEnds } from '../../common/validation.ts';
import { unguarded } from '../formula-guard.ts';
import { LIMITS, type ReadOptions, type Workbook, workbookOf } from './workbook.ts';

export function readCsv(bytes: Buffer, { encoding, delimiter }: ReadOptions): Workbook {
  const text = withPlainLineEnds(decodeText(bytes, encoding));
  if (text.includes('\0')) {
    throw new Refusal(
      'invalid_file',
      'This file holds NUL characters, so it is not plain text. If it is UTF-16 without a byte order mark, pass --encoding utf-16le; otherwise save it as CSV or XLSX.',
    );
  }
  // Empty lines would mislead the guess, but they must count in the row numbers that messages give.
  const { meta } = Papa.parse(text, {
    delimiter: delimiter === 'tab' || delimiter === '\\t' ? '\t' : delimiter,
    delimitersToGuess: [',', ';', '\t', '|'],
    newline: '\n',
    skipEmptyLines: true,
    preview: 10,
  });
  const { data, errors } = Papa.parse<string[]>(text, {
    delimiter: meta.delimiter,
    newline: '\n',
    preview: LIMITS.rows + 1,
  });
  const broken = errors.find((error) => error.type === 'Quotes');
  if (broken) {
    throw new Refusal(
      'invalid_file',
      `Row ${(broken.row ?? 0) + 1} has a quotation mark that is not closed or not doubled, so its cells cannot be told apart. Correct it, or if ${quote(meta.delimiter)} is not the separator, name that with --delimiter.`,
    );
  }
  return workbookOf([{ name: '', rows: data.map((row) => row.map(unguarded)) }]);
}
