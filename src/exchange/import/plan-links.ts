import { attempt, Refusal } from '../../common/errors.ts';
import { listed, quote } from '../../common/text.ts';
import { findLink, type Item, type Link, linkKey, linkText, type Origin } from '../../graph/item.ts';
import type { Plan } from '../../graph/plan.ts';
import { linkFits } from '../../projects/project.ts';
import type { LinkType } from '../../projects/template-schema.ts';
import type { Relation } from '../read/workbook.ts';
import type { ItemEntry } from './entries.ts';
import { linkNamed } from './headers.ts';
import { holdsRange, piecesOf } from './link-cells.ts';
import { columnFor, inSheet, isYes, type Reading, type Table } from './table.ts';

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

export class LinkPlanner {
  readonly tally = { created: 0, unchanged: 0 };
  readonly problems: string[] = [];
  readonly #seen = new Set<string>();

  constructor(
    private readonly plan: Plan,
    private readonly reading: Reading,
    private readonly removed: Set<string>,
  ) {}

  /** The items that a number may mean. With --prefix, one of the file's own comes before one with the bare number. */
  #meanings(number: string): Item[] {
    const { prefix } = this.reading.options;
    const [own, bare] = [prefix ? this.plan.numbered(prefix + number) : undefined, this.plan.numbered(number)];
    return (own && bare && own.type !== bare.type ? [own, bare] : [own ?? bare]).filter((item) => item !== undefined);
  }

  #itemsIn(place: string, cell: string, fits: (item: Item) => boolean = () => true): Item[] {
    const exists = (number: string) => this.#meanings(number).length > 0;
    return piecesOf(cell, exists).flatMap((piece) => {
      const meanings = this.#meanings(piece);
      const fitting = meanings.length > 1 ? meanings.filter(fits) : meanings;
      if (meanings.length > 0 && fitting.length < 2) return fitting[0] ?? (meanings[0] as Item);
      const cause = meanings.length
        ? `it could be ${meanings.map(({ number, type }) => `the ${type} ${number}`).join(' or ')}. Import that link from a table of links, without --prefix`
        : holdsRange(piece, exists)
          ? 'it is a range. List each number'
          : 'there is no such item. Import that item, then this file again';
      this.reading.warn(`${place}: the link with ${quote(piece)} was skipped, because ${cause}.`);
      return [];
    });
  }

  addFromItem({ place, itemId, links, suspect }: ItemEntry): void {
    if (!itemId) return;
    const item = this.plan.item(itemId);
    for (const { role, cell } of links) {
      const type = role.slug ? this.plan.project.linkType(role.slug) : undefined;
      const ends = (other: Item): [Item, Item] => (role.inward ? [other, item] : [item, other]);
      const fits = (other: Item) => this.#fitting(type, ...ends(other)).length > 0;
      for (const other of this.#itemsIn(place, cell, fits)) {
        const [from, to] = ends(other);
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
      const { slug = name, inward = false } = linkNamed(project, name) ?? {};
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
    const { slug, inward } = mapped
      ? { slug: mapped.replace('incoming:', ''), inward: mapped.startsWith('incoming:') }
      : (linkNamed(project, name) ?? {});
    const type = slug ? project.linkType(slug) : this.#general;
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

  /** An import removes no link, so it names those that the file leaves out although it has a place for them. */
  reportUnlisted(entries: ItemEntry[], listsLinksApart: boolean): void {
    const { graph, linkChanges } = this.plan;
    const unlisted = new Set<Link>();
    for (const { itemId = '', links } of entries) {
      const hasColumn = ({ type }: Link, inward: boolean) =>
        links.some(({ role }) => role.inward === inward && (role.slug ?? type) === type);
      const placed = [
        ...graph.linksFrom(itemId).filter((link) => listsLinksApart || hasColumn(link, false)),
        ...graph.linksTo(itemId).filter((link) => hasColumn(link, true)),
      ];
      for (const link of placed)
        if (!this.#seen.has(linkKey(link)) && !linkChanges.has(linkKey(link))) unlisted.add(link);
    }
    if (unlisted.size === 0) return;
    const texts = [...unlisted].map((link) => linkText(graph, link));
    this.reading.warn(
      `The file leaves out these links, which stay until they are removed on an item's page: ${listed(texts)}.`,
    );
  }

  /** Of the given type or else all that count, those that can join two items. */
  #fitting(type: LinkType | undefined, from: Item, to: Item): LinkType[] {
    const types = type ? [type] : this.plan.project.model.linkTypes.filter((each) => !each.general);
    return types.filter((each) => linkFits(each, from.type, to.type));
  }

  /** A relation that came in as a general link, and now has a type, must not be there twice. */
  #replaceGeneral(from: Item, to: Item, identifier: unknown): void {
    const slug = this.#general?.slug ?? '';
    for (const former of [findLink(this.plan, from.id, slug, to.id), findLink(this.plan, to.id, slug, from.id)])
      if (former && former.origin?.identifier === identifier) this.plan.unlink(former.fromId, slug, former.toId);
  }

  /** The link as the project's types allow it, turned round if it only fits the other way. */
  #fitted({ place, from, to, type }: Wanted): Pick<Wanted, 'from' | 'to' | 'type'> {
    for (const [a, b] of [
      [from, to],
      [to, from],
    ] as const) {
      const [fitting, ...others] = this.#fitting(type, a, b);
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
      if (origin && !type.general) this.#replaceGeneral(from, to, origin.identifier);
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
