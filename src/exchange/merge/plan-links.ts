// Adds the links of a file to a plan: from its items' cells, its tables of links and its ReqIF relations.
import { attempt, Refusal } from '../../common/errors.ts';
import { fold, listed, quote } from '../../common/text.ts';
import { type Item, type Link, linkKey, linksOf, linkText, type Origin } from '../../graph/item.ts';
import type { Plan } from '../../graph/plan.ts';
import { linkFits, type Project } from '../../projects/project.ts';
import { identifierOf, validIdentifier } from '../identifiers.ts';
import { cellFor, type Entry } from '../import/apply/entries.ts';
import type { Row } from '../import/apply/rows.ts';
import { linkOf, type Mapping, meaningsIn, roleNamed, type SheetMapping } from '../import/mapping.ts';
import { holdsRange, labelledStretches, type Naming, piecesOf, Targets } from '../link-cells.ts';
import type { Workbook } from '../read/workbook.ts';

interface Wanted {
  place: string;
  /** The link goes from the first to the second, unless its role says `incoming`. */
  ends: [Item, Item];
  role: string;
  suspect?: boolean;
  origin?: Origin;
}

/** A link's ends and its type, where one fits. It is turned round if it only fits the other way. */
function fitted({ structure }: Project, { ends, role }: Wanted): { from: Item; to: Item; type?: string } {
  const { slug, inward } = linkOf(role) ?? {};
  const fitting = (from: Item, to: Item) =>
    structure.linkTypes.filter(
      (type) => (slug ? type.slug === slug : !type.general) && linkFits(type, from.type, to.type),
    );
  const [a, b] = inward ? [ends[1], ends[0]] : ends;
  const [from, to] = fitting(a, b).length === 0 && fitting(b, a).length > 0 ? [b, a] : [a, b];
  const choices = fitting(from, to).map((type) => type.slug);
  if (choices.length < 2) return { from, to, type: slug ?? choices[0] };
  const way = `Say which with --map 'Column=${choices[0]}'.`;
  throw new Refusal(
    'invalid_link',
    `the link from ${from.number} to ${to.number} could be ${choices.join(' or ')}. ${way}`,
  );
}

export class LinkPlanner {
  readonly tally = { created: 0, unchanged: 0 };
  readonly problems: string[] = [];
  readonly #seen = new Set<string>();
  readonly #targets: Targets<Item>;

  /** `removed` holds the keys of the links that are not to be made again. */
  constructor(
    private readonly plan: Plan,
    private readonly entries: Entry[],
    private readonly removed: Map<string, unknown>,
    private readonly warn: (message: string) => void,
  ) {
    // By a number the file means its own row, also if that was added under another number or left out.
    const renumbered = new Map(
      entries.flatMap(({ number, item }) => (number && item?.number !== number ? [[fold(number), item] as const] : [])),
    );
    const all = () => new Set([...[...plan.graph.items()].map(({ id }) => id), ...plan.itemChanges.keys()]);
    this.#targets = new Targets(
      (number) => (renumbered.has(fold(number)) ? renumbered.get(fold(number)) : plan.numbered(number)),
      () => [...all()].map((id) => plan.item(id)),
    );
  }

  #itemsIn(place: string, cell: string, naming: Naming): Item[] {
    if (!cell) return [];
    const exists = (number: string) => this.#targets.named(number, naming).length > 0;
    return piecesOf(cell, exists).flatMap((piece) => {
      const items = this.#targets.named(piece, naming);
      if (items.length === 1) return items;
      const either = `it could be ${items.map(({ number, type }) => `the ${type} ${number}`).join(' or ')}. Write the whole number`;
      const cause = items.length
        ? either
        : holdsRange(piece, exists)
          ? 'it is a range. List each number'
          : 'there is no such item. Import that item, then this file again';
      this.warn(`${place}: the link with ${quote(piece)} was skipped, because ${cause}.`);
      return [];
    });
  }

  addFromItem(entry: Entry): void {
    const { place, item, mapping } = entry;
    const suspect = cellFor(entry, 'suspect')?.split('\n') ?? [];
    for (const { column, value } of entry.cells.filter(({ column }) => linkOf(column.role))) {
      for (const { label, text } of column.values ? labelledStretches(value) : [{ label: '', text: value }]) {
        const role = label
          ? roleNamed(this.plan.project, meaningsIn(column)(label) ?? column.role, label)
          : column.role;
        for (const other of linkOf(role) ? this.#itemsIn(place, text, { ...column, prefix: mapping.prefix }) : []) {
          const isSuspect = suspect.some((line) =>
            [other.number, other.number.slice(mapping.prefix?.length)].some(
              (number) => line === `${linkOf(role)?.slug} ${number}`,
            ),
          );
          if (item) this.#add({ place, ends: [item, other], role, suspect: isSuspect });
        }
      }
    }
  }

  addFromTable(mapping: SheetMapping, rows: Row[]): void {
    const unused = mapping.columns.filter(({ role }) => role === 'extra').map(({ header }) => quote(header));
    if (unused.length) this.warn(`Links have no attributes, so these columns were skipped: ${listed(unused)}.`);
    const places = ['from', 'linkType', 'to', 'suspect'].map((role) =>
      mapping.columns.findIndex((each) => each.role === role),
    );
    const meaningOf = meaningsIn(mapping.columns[places[1] as number] ?? {});
    const roles = new Map([['', 'link']]);
    for (const { place, cells } of rows) {
      const [sources = '', name = '', targets = '', suspect = ''] = places.map((at) => cells[at]);
      if (!sources || !targets) this.warn(`${place} was skipped: a link needs both "from" and "to".`);
      const role = roles.get(name) ?? roleNamed(this.plan.project, meaningOf(name) ?? name, name);
      roles.set(name, role);
      const ends = sources ? this.#itemsIn(place, targets, mapping) : [];
      for (const from of targets ? this.#itemsIn(place, sources, mapping) : [])
        for (const to of ends)
          this.#add({ place, ends: [from, to], role, suspect: /^(true|yes|y|x|1)$/i.test(suspect) });
    }
  }

  addRelations({ relations, headings }: Workbook, mapping: Mapping): void {
    const objects = new Map<string, Item | string>(
      relations.length ? [...this.plan.graph.items()].map((item) => [identifierOf(item), item]) : [],
    );
    for (const identifier of headings) objects.set(validIdentifier(identifier), 'is a heading');
    for (const { origin, item } of this.entries)
      if (origin && item) objects.set(validIdentifier(String(origin.identifier)), item);
    const itemOf = (identifier = '') =>
      objects.get(validIdentifier(identifier)) ?? `${identifier} is not in the file or the project`;
    for (const {
      identifier,
      type,
      source,
      target,
      origin: { suspect, ...origin },
    } of relations) {
      const [place, role = '', from, to] = [
        `Relation ${identifier}`,
        mapping.relations[type],
        itemOf(source),
        itemOf(target),
      ];
      if (typeof from === 'string') this.warn(`${place} was skipped: its source ${from}.`);
      else if (typeof to === 'string') this.warn(`${place} was skipped: its target ${to}.`);
      else this.#add({ place, ends: [from, to], role, origin, suspect: suspect === true });
    }
  }

  /** An import removes no link, so it names those that the file leaves out although it has a place for them. */
  reportUnlisted(listsLinksApart: boolean): void {
    const { graph, linkChanges } = this.plan;
    const unlisted = this.entries.flatMap(({ item, cells }) =>
      linksOf(graph, item?.id ?? '').filter((link) => {
        const inward = link.toId === item?.id;
        const hasColumn = cells.some(
          ({ column: { role } }) => linkOf(role)?.inward === inward && (linkOf(role)?.slug ?? link.type) === link.type,
        );
        return (
          (hasColumn || (listsLinksApart && !inward)) &&
          !this.#seen.has(linkKey(link)) &&
          !linkChanges.has(linkKey(link))
        );
      }),
    );
    const texts = [...new Set(unlisted)].map((link) => linkText(graph, link));
    if (texts.length)
      this.warn(
        `The file leaves out these links, which stay until they are removed on an item's page: ${listed(texts)}.`,
      );
  }

  #add(wanted: Wanted): void {
    const note = attempt(() => this.#link(wanted));
    if (note instanceof Refusal) this.problems.push(`${wanted.place}: ${note.message}`);
    else if (note) this.warn(`${wanted.place} ${note}`);
  }

  /** Returns what a person should hear of it, if anything. */
  #link(wanted: Wanted): string | undefined {
    const { plan } = this;
    const { suspect, origin } = wanted;
    if (!linkOf(wanted.role)) return 'was skipped: its type is mapped to no link.';
    const general = plan.project.structure.linkTypes.find((type) => type.general)?.slug;
    const { from, to, type = general } = fitted(plan.project, wanted);
    if (!type) throw new Refusal('invalid_link', `no link type joins a ${from.type} and a ${to.type}.`);
    const [key, text] = [linkKey({ fromId: from.id, type, toId: to.id }), `${from.number} ${type} ${to.number}`];
    if (this.#seen.has(key)) return origin && `repeats the link ${text}, which is kept once.`;
    const comesBack = ({ id }: Item) => plan.itemChanges.get(id)?.before?.archived && !plan.item(id).archived;
    if (this.removed.has(key) && ![from, to].some(comesBack))
      return `has the link ${text}, which was removed in Tracegate. Only --overwrite restores it.`;
    const isNew = attempt(() => plan.link(from.id, type, to.id, { origin, suspect, evenArchived: true }));
    const isNamed = linkOf(wanted.role)?.slug !== undefined;
    if (isNew instanceof Refusal) {
      if (isNamed && !origin) throw new Refusal(isNew.code, `${text}: ${isNew.message}`);
      if (!general || type === general || from.id === to.id) return `was skipped: ${isNew.message}`;
      this.#add({ ...wanted, ends: [from, to], role: `link:${general}` });
      return `is kept as a general link, which counts for no coverage: ${isNew.message}`;
    }
    this.#seen.add(key);
    this.tally[isNew ? 'created' : 'unchanged']++;
    if (type === general)
      return isNamed ? undefined : `has ${text}, a general link that counts for no coverage, since no other fits.`;
    // A relation that came in as a general link, and now has a type, must not be there twice.
    const isFormer = (link: Link) => link.type === general && link.origin?.identifier === origin?.identifier;
    for (const link of origin ? linksOf(plan, from.id).filter(isFormer) : [])
      plan.unlink(link.fromId, link.type, link.toId);
    return undefined;
  }
}
