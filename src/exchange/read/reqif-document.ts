// Collects what one or more ReqIF files hold, by identifier, so that a relation can cross from file to file.
import { Refusal } from '../../common/errors.ts';
import { exactText, readableText } from './xhtml.ts';
import { type Element, elementsAt, readXml, referenceAt, textIn } from './xml.ts';

export const TOOL_ID = 'Tracegate';

interface Value {
  /** For an enumeration, the identifiers of the chosen values. */
  content: string | string[];
  isText: boolean;
}

export interface Specified {
  identifier: string;
  attributes: Element['attributes'];
  typeId?: string;
  /** By the identifier of the attribute's definition. */
  values: Map<string, Value>;
  source?: string;
  target?: string;
}

export interface Outline {
  objectId?: string;
  children: Outline[];
}

const outlineOf = (element: Element): Outline => ({
  objectId: referenceAt(element, 'OBJECT'),
  children: elementsAt(element, 'CHILDREN', 'SPEC-HIERARCHY').map(outlineOf),
});

export class ReqifDocument {
  readonly objects = new Map<string, Specified>();
  readonly relations: Specified[] = [];
  readonly outlines: Outline[] = [];
  /** For each object or relation type, its attributes' definitions with their defaults. */
  readonly definitions = new Map<string, Map<string, Value | undefined>>();
  readonly warnings: string[] = [];
  readonly #names = new Map<string, string>();
  #ownExport = false;

  nameOf(identifier = ''): string {
    return this.#names.get(identifier) ?? identifier;
  }

  /** Each attribute's text by its name, defaults included. */
  valuesOf({ typeId = '', values }: Specified): Map<string, { text: string; isText: boolean }> {
    const named = new Map<string, { text: string; isText: boolean }>();
    for (const [definition, value] of new Map([...(this.definitions.get(typeId) ?? []), ...values])) {
      const { content = '', isText = false } = value ?? {};
      const text = typeof content === 'string' ? content : content.map((choice) => this.nameOf(choice)).join(', ');
      const name = this.nameOf(definition);
      named.set(named.has(name) ? `${name} (${definition})` : name, { text, isText });
    }
    return named;
  }

  read(bytes: Buffer, fileName: string): void {
    this.#ownExport = false;
    const root = readXml(bytes, fileName, (element) => this.#take(element));
    if (root?.name !== 'REQ-IF')
      throw new Refusal('invalid_file', `${fileName} is XML but not ReqIF: it has no REQ-IF element.`);
  }

  #take(element: Element): boolean {
    const { name, attributes } = element;
    const { IDENTIFIER: identifier = '', 'LONG-NAME': longName } = attributes;
    if (name === 'SOURCE-TOOL-ID') this.#ownExport = textIn(element).startsWith(TOOL_ID);
    if (name === 'SPEC-OBJECT') {
      if (this.objects.has(identifier))
        this.warnings.push(`Object ${identifier} is defined twice; the second was skipped.`);
      else this.objects.set(identifier, this.#specified(element, `Object ${identifier}`));
    } else if (name === 'SPEC-RELATION') {
      this.relations.push({
        ...this.#specified(element, `Relation ${identifier}`),
        source: referenceAt(element, 'SOURCE'),
        target: referenceAt(element, 'TARGET'),
      });
    } else if (name === 'SPECIFICATION') this.outlines.push(outlineOf(element));
    else {
      if (identifier && longName?.trim()) this.#names.set(identifier, longName.trim());
      if (name === 'SPEC-OBJECT-TYPE' || name === 'SPEC-RELATION-TYPE') this.#define(identifier, element);
      return false;
    }
    return true;
  }

  #define(typeId: string, type: Element): void {
    const definitions = elementsAt(type, 'SPEC-ATTRIBUTES', '*').map((definition) => {
      const [fallback] = elementsAt(definition, 'DEFAULT-VALUE', '*');
      return [definition.attributes.IDENTIFIER ?? '', fallback && this.#value(fallback, `Type ${typeId}`)] as const;
    });
    this.definitions.set(typeId, new Map(definitions));
  }

  #specified(element: Element, place: string): Specified {
    const values = elementsAt(element, 'VALUES', '*').map(
      (value) => [referenceAt(value, 'DEFINITION') ?? '', this.#value(value, place)] as const,
    );
    return {
      identifier: element.attributes.IDENTIFIER ?? '',
      attributes: element.attributes,
      typeId: referenceAt(element, 'TYPE'),
      values: new Map(values),
    };
  }

  #value(value: Element, place: string): Value {
    if (value.name.endsWith('ENUMERATION'))
      return { content: elementsAt(value, 'VALUES', '*').map((choice) => textIn(choice).trim()), isText: false };
    const [rich] = elementsAt(value, 'THE-VALUE');
    if (!rich) return { content: value.attributes['THE-VALUE'] ?? '', isText: value.name.endsWith('STRING') };
    const onAttachment = (file: string) =>
      this.warnings.push(`${place}: the attachment ${file} was not imported; its name stands in the text.`);
    return { content: this.#ownExport ? exactText(rich) : readableText(rich, onAttachment), isText: true };
  }
}
