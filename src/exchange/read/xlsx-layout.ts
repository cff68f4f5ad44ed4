// What a person sees in a sheet beyond its stored values. The reading library leaves all of this out.
import { format, getFormatDateInfo, getFormatFromId, getFormatInfo, isDateFormat } from 'numfmt';
import { Refusal } from '../../common/errors.ts';
import { listed, plural, quote } from '../../common/text.ts';
import { LIMITS, type Sheet, tooLarge } from './workbook.ts';
import { elementsAt, readXml } from './xml.ts';

function positionOf(address: string): [row: number, column: number] {
  const [, letters = '', row] = /^([A-Z]+)(\d+)$/.exec(address) ?? [];
  return [Number(row) - 1, [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0) - 1];
}

const attribute = (tag: string, name: string) => new RegExp(` ${name}="([^"]*)"`).exec(tag)?.[1];

const NOTICES = {
  errors: 'formula errors such as #REF! were read as empty cells, in',
  struck: 'struck-through cells were read like any other, in',
  rounded: 'numbers were read as they are shown, with fewer decimals than are stored, in',
  hyperlinks: 'the text of hyperlinks was read without their addresses, in',
  hiddenRows: 'hidden rows were read like any other:',
};

export class XlsxLayout {
  readonly warnings: string[];
  readonly #sheets = new Map<string, { xml: string; hidden: boolean }>();
  readonly #styles: { code?: string; struck: boolean; rounds(value: number): boolean }[];

  constructor(names: string[], parts: Map<string, Buffer>) {
    const tree = (name: string) => {
      const root = parts.has(name) ? readXml(parts.get(name) as Buffer, name, () => false) : undefined;
      return (...path: string[]) => (root ? elementsAt(root, ...path) : []);
    };
    this.warnings = names
      .filter((name) => /^xl\/(media\/|embeddings\/|comments)/.test(name))
      .map((name) => `The attachment ${name} was not imported.`);

    const targets = new Map(
      tree('xl/_rels/workbook.xml.rels')('*').map(({ attributes }) => [
        attributes.Id,
        attributes.Target?.replace(/^\/?(xl\/)?/, 'xl/'),
      ]),
    );
    for (const { attributes } of tree('xl/workbook.xml')('sheets', 'sheet')) {
      const { name = '', state = 'visible', 'r:id': id } = attributes;
      const xml = parts.get(targets.get(id) ?? '')?.toString('latin1') ?? '';
      // The library would spend minutes filling in the empty rows above a stray cell.
      const lastRow = Number(/ r="[A-Z]+(\d+)"/.exec(xml.slice(xml.lastIndexOf('<c ', xml.lastIndexOf('</v>'))))?.[1]);
      if (lastRow > LIMITS.rows)
        throw tooLarge(`Sheet ${quote(name)} reaches row ${lastRow}, past the limit of ${plural(LIMITS.rows, 'row')}.`);
      this.#sheets.set(name, { xml, hidden: state !== 'visible' });
    }

    const styles = tree('xl/styles.xml');
    const codes = new Map(styles('numFmts', '*').map(({ attributes }) => [attributes.numFmtId, attributes.formatCode]));
    const struck = styles('fonts', '*').map((font) =>
      elementsAt(font, 'strike').some(({ attributes }) => !['0', 'false'].includes(attributes.val ?? '')),
    );
    this.#styles = styles('cellXfs', '*').map(({ attributes: { numFmtId, fontId } }) => {
      const code = codes.get(numFmtId) ?? getFormatFromId(Number(numFmtId)) ?? 'General';
      // A date is better kept as an ISO date than as one locale shows it.
      const asStored = /^(General|@)$/i.test(code) || (isDateFormat(code) && getFormatDateInfo(code).type !== 'time');
      const { type, scale, maxDecimals } = getFormatInfo(code);
      const rounds = (value: number) =>
        /number|grouped|percent|currency/.test(type) &&
        !Number.isInteger(Number((value * scale * 10 ** maxDecimals).toPrecision(15)));
      return { code: asStored ? undefined : code, struck: struck[Number(fontId)] ?? false, rounds };
    });
  }

  /** Gives numbers their formats (an id may be 3.10 or REQ-007 only by its format), and merged cells their value. */
  apply(sheet: Sheet): Sheet {
    const { xml = '', hidden } = this.#sheets.get(sheet.name) ?? {};
    const { rows } = sheet;
    const all = (pattern: RegExp) => Array.from(xml.matchAll(pattern), ([, place = '']) => place);
    const found: Record<keyof typeof NOTICES | 'uncalculated', string[]> = {
      errors: [],
      struck: [],
      rounded: [],
      uncalculated: [],
      hyperlinks: all(/<hyperlink (?=[^>]*r:id=)[^>]*?\bref="([\w:]+)"/g),
      hiddenRows: all(/<row r="(\d+)"[^>]* hidden="(?:1|true)"/g),
    };
    for (const [, tag = '', content = ''] of xml.matchAll(/<c( [^>]*[^/])>(.*?)<\/c>/gs)) {
      const [type, style] = [attribute(tag, 't') ?? 'n', this.#styles[Number(attribute(tag, 's'))]];
      const formula = content.includes('<f');
      if (type !== 'e' && !formula && !style?.struck && !(type === 'n' && style?.code)) continue;
      const [address = '', value] = [attribute(tag, 'r'), /<v>([^<]+)/.exec(content)?.[1]];
      const [row, column] = positionOf(address);
      if (type === 'e') found.errors.push(address);
      else if (formula && value === undefined && type !== 'str') found.uncalculated.push(address);
      else if (type === 'n' && value && style?.code) {
        // A format that cannot show the number must not turn it into ######.
        const options = { throws: false, nbsp: false, invalid: value, overflow: value };
        rows[row]?.splice(column, 1, format(style.code, Number(value), options));
        if (style.rounds(Number(value))) found.rounded.push(address);
      }
      if (style?.struck) found.struck.push(address);
    }
    const place = `Sheet ${quote(sheet.name)}`;
    if (found.uncalculated.length && !hidden) {
      throw new Refusal(
        'invalid_file',
        `${place}: the formulas in ${listed(found.uncalculated, 5)} have no saved value. Open the file in a spreadsheet program and save it.`,
      );
    }
    for (const [kind, notice] of Object.entries(NOTICES)) {
      const places = found[kind as keyof typeof NOTICES];
      if (places.length) this.warnings.push(`${place}: ${notice} ${listed(places)}.`);
    }

    const merged = new Map<number, Set<number>>();
    for (const [, first = '', last = ''] of xml.matchAll(/<mergeCell ref="(\w+):(\w+)"/g)) {
      const [[top, column], [bottom]] = [positionOf(first), positionOf(last)];
      for (const [below, cells] of rows.slice(top + 1, bottom + 1).entries()) {
        cells[column] = rows[top]?.[column] ?? '';
        merged.set(column, (merged.get(column) ?? new Set<number>()).add(top + 1 + below));
      }
    }
    return { ...sheet, hidden, merged };
  }
}
