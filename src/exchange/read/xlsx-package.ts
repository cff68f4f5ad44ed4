// The parts of a workbook's archive, and the relationships by which they name each other.
import { posix } from 'node:path';
import { unpack } from './archive.ts';
import { type Element, elementsAt, readXml } from './xml.ts';

export interface Relationship {
  id?: string;
  /** The last word of its type, which strict and transitional OOXML share. */
  kind: string;
  path: string;
  /** Some writers name a part, such as an empty table of strings, and leave it out. */
  present: boolean;
}

export const pathOf = (related: Relationship[], kind: string): string | undefined =>
  related.find((each) => each.kind === kind && each.present)?.path;

/** The relationship that an element names. The attribute's prefix is the writer's choice. */
export const relationshipIdOf = ({ attributes }: Element): string | undefined =>
  Object.entries(attributes).find(([name]) => name.endsWith(':id'))?.[1];

export class XlsxPackage {
  readonly names: string[];
  readonly #parts: Map<string, Buffer>;

  constructor(bytes: Buffer) {
    const { names, files } = unpack(bytes, (name) => /\.(xml|rels)$/.test(name));
    this.names = names;
    this.#parts = new Map(files);
  }

  /** Parses a part, as `readXml` does. */
  read(path: string, take: (element: Element) => boolean = () => false): Element {
    const part = this.#parts.get(path);
    const root = part && readXml(part, path, take);
    if (!root) throw new Error(`${path} is missing`);
    return root;
  }

  /** Those of a part or, for an empty path, of the package. */
  relationshipsOf(path: string): Relationship[] {
    const { dir, base } = posix.parse(path);
    const list = posix.join(dir, '_rels', `${base}.rels`);
    if (!this.#parts.has(list)) return [];
    return elementsAt(this.read(list), 'Relationship').map(({ attributes: { Id, Type = '', Target = '' } }) => {
      const target = posix.resolve('/', dir, Target).slice(1);
      return { id: Id, kind: posix.basename(Type), path: target, present: this.#parts.has(target) };
    });
  }
}
