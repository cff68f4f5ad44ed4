import { attempt, Refusal } from '../../common/errors.ts';
import { listed, quote, squash } from '../../common/text.ts';
import { findLink, type Item, linkKey, type Origin } from '../../graph/item.ts';
import type { Plan } from '../../graph/plan.ts';
import { linkFits } from '../../projects/project.ts';
import type { LinkType } from '../../projects/template-schema.ts';
import type { Relation } from '../read/workbook.ts';
import { type ItemEntry, isYes } from './entries.ts';
import { namedRole } from './headers.ts';
import { columnFor, inSheet, type Reading, type Table } from './table.ts';

interface Wanted {
  place: string;
  from: Item;
  to: Item;
  /** Absent where the type must follow from the two items. */
  type?: LinkType;
  /** Whether a link that does not fit is kept as a general link, rather than refused. */
  lenient: boolean;
  suspect?: boolean;
  origin?: Origin;
}

/** From the surest separator to the least, since a number may itself hold a comma or a space. */
const SEPARATORS = [/\n/, /[;|]/, /,/, /\//, /\s+/];
const NOTHING = /^(n\/?a|none|[-–—])$/i;
/** Which items lie between two numbers is anyone's guess, so a range is reported whole instead of linking its ends. */
const RANGE = /^\S+ (to|through|[-–]|\.{2,}) \S+$/i;

export class LinkPlanner {
  readonly tally = { created: 0, unchanged: 0 };
  readonly problems: string[] = [];
  readonly #seen = new Set<string>();

  constructor(
    private readonly plan: Plan,
    private readonly reading: Reading,
    private readonly removed: Set<string>,
  ) {}

  #find(number: string): Item | undefined {
    return this.plan.numbered((this.reading.options.prefix ?? '') + number) ?? this.plan.numbered(number);
  }

  /** The items that a cell names, and the pieces of it that name none. */
  #pieces(cell: string, level = 0): (Item | string)[] {
    const text = cell.trim();
    const [item, separator] = [this.#find(text), SEPARATORS[level]];
    if (!item && (!text || NOTHING.test(text))) return [];
    if (item || !separator || RANGE.test(text)) return [item ?? text];
    const pieces = text.split(separator).flatMap((piece) => this.#pieces(piece, level + 1));
    return level === SEPARATORS.length - 1 && text && pieces.every((piece) => typeof piece === 'string')
      ? [text]
      : pieces;
  }

  #itemsIn(place: string, cell: string): Item[] {
    return this.#pieces(cell).filter((piece): piece is Item => {
      if (typeof piece !== 'string') return true;
      this.reading.warn(
        `${place}: the link with ${quote(piece)} was skipped, because ${RANGE.test(piece) ? 'it is a range. List each number' : 'there is no such item. Import that item, then this file again'}.`,
      );
      return false;
    });
  }

  addFromItem({ place, itemId, links, suspect }: ItemEntry): void {
    if (!itemId) return;
    const item = this.plan.item(itemId);
    for (const { role, cell } of links) {
      const type = role.slug ? this.plan.project.linkType(role.slug) : undefined;
      for (const other of this.#itemsIn(place, cell)) {
        const [from, to] = role.inward ? [other, item] : [item, other];
        const written = other.number.slice(
          other.number.startsWith(this.reading.options.prefix ?? '') ? this.reading.options.prefix?.length : 0,
        );
        this.#add({ place, from, to, type, lenient: !type, suspect: suspect.includes(`${role.slug} ${written}`) });
      }
    }
  }

  addFromTable(table: Table): void {
    const { project, warn } = this.reading;
    const unused = table.columns.filter(({ role }) => role.kind === 'extra').map(({ header }) => quote(header));
    if (unused.length)
      warn(`${inSheet(table.sheet)}Links have no attributes, so these columns were skipped: ${listed(unused)}.`);
    const columns = (['from', 'linkType', 'to', 'suspect'] as const).map((kind) => columnFor(table, kind));
    for (const { place, cells } of table.rows) {
      const [sources = '', name = '', targets = '', suspect = ''] = columns.map((column) => column?.read(cells));
      if (!sources || !targets) {
        warn(`${place} was skipped: a link needs both "from" and "to".`);
        continue;
      }
      const role = namedRole(project, squash(name));
      const { slug = name, inward = false } = role?.kind === 'link' ? role : {};
      const type = name ? attempt(() => project.linkType(slug)) : undefined;
      if (type instanceof Refusal) {
        this.problems.push(`${place}: ${type.message} Map it with --map '${columns[1]?.header}:${name}=LINK-TYPE'.`);
        continue;
      }
      const ends = this.#itemsIn(place, inward ? sources : targets);
      for (const from of this.#itemsIn(place, inward ? targets : sources))
        for (const to of ends) this.#add({ place, from, to, type, lenient: !type, suspect: isYes(suspect) });
    }
  }

  addRelation(
    { identifier, type: name, source, target, origin }: Relation,
    itemOf: (identifier?: string) => Item | string,
  ): void {
    const { project, mapping, warn } = this.reading;
    const place = `Relation ${identifier}`;
    const mapped = mapping.targetOf(name);
    const [from, to] = [itemOf(source), itemOf(target)];
    if (typeof from === 'string' || typeof to === 'string' || mapped === 'ignore') {
      const cause =
        typeof from === 'string'
          ? `its source ${from}`
          : typeof to === 'string'
            ? `its target ${to}`
            : '--map ignores its type';
      warn(`${place} was skipped: ${cause}.`);
      return;
    }
    const inward = mapped?.startsWith('incoming:');
    const type = mapped
      ? project.linkType(mapped.replace('incoming:', ''))
      : (project.findLinkType(name) ?? this.#general);
    const { suspect, ...kept } = origin;
    if (type)
      this.#add({
        place,
        from: inward ? to : from,
        to: inward ? from : to,
        type,
        lenient: true,
        origin: kept,
        suspect: suspect === true,
      });
    else
      warn(
        `${place} was skipped: ${quote(name)} is not a link type, and the template has no general one. Map it with --map '${name}=LINK-TYPE'.`,
      );
  }

  get #general(): LinkType | undefined {
    return this.plan.project.model.linkTypes.find((type) => type.general);
  }

  /** The link as the project's types allow it, turned round if it only fits the other way. */
  #fitted({ place, from, to, type }: Wanted): Pick<Wanted, 'from' | 'to' | 'type'> {
    const types = type ? [type] : this.plan.project.model.linkTypes.filter((each) => !each.general);
    for (const [a, b] of [
      [from, to],
      [to, from],
    ] as const) {
      const [fitting, ...others] = types.filter((each) => linkFits(each, a.type, b.type));
      if (fitting && others.length === 0) return { from: a, to: b, type: fitting };
      if (!fitting) continue;
      const choices = [fitting, ...others].map(({ slug }) => slug).join(' or ');
      this.problems.push(
        `${place}: the link from ${a.number} to ${b.number} could be ${choices}. Say which with --map 'Column=${fitting.slug}'.`,
      );
    }
    return { from, to, type };
  }

  #add(wanted: Wanted): void {
    const { plan, reading } = this;
    const { place, lenient, suspect, origin } = wanted;
    const { from, to, type = this.#general } = this.#fitted(wanted);
    if (!type) {
      this.problems.push(`${place}: no link type joins a ${from.type} and a ${to.type}.`);
      return;
    }
    const key = linkKey({ fromId: from.id, type: type.slug, toId: to.id });
    const text = `${from.number} ${type.slug} ${to.number}`;
    if (this.#seen.has(key)) {
      if (origin) reading.warn(`${place} repeats the link ${text}, which is kept once.`);
      return;
    }
    if (this.removed.has(key) && !reading.options.overwrite) {
      reading.warn(
        `${place}: the link ${text} was removed in Tracegate, so it was not made again. --overwrite restores it.`,
      );
      return;
    }
    const existed = findLink(plan.graph, from.id, type.slug, to.id);
    const refusal = attempt(() => plan.link(from.id, type.slug, to.id, { origin, suspect, evenArchived: true }));
    if (!(refusal instanceof Refusal)) {
      this.#seen.add(key);
      this.tally[existed ? 'unchanged' : 'created']++;
      if (!wanted.type && type.general)
        reading.warn(
          `${place}: no link type joins ${from.number} and ${to.number}, so they have a general link, which counts for no coverage.`,
        );
    } else if (!lenient) this.problems.push(`${place}: ${text}: ${refusal.message}`);
    else if (type.general || !this.#general || from === to) reading.warn(`${place} was skipped: ${refusal.message}`);
    else {
      reading.warn(`${place} is kept as a general link, which counts for no coverage: ${refusal.message}`);
      this.#add({ ...wanted, type: this.#general });
    }
  }
}
