import { randomUUID } from 'node:crypto';
import { VERSION } from '../../common/package.ts';
import { chunks } from '../../common/paging.ts';
import { sha256 } from '../../common/text.ts';
import { type Item, MAX_ITEM_LENGTH } from '../../graph/item.ts';
import type { Project } from '../../projects/project.ts';
import type { ItemType } from '../../projects/template-schema.ts';
import { identifierOf, validIdentifier } from '../identifiers.ts';
import { TOOL_ID } from '../read/reqif-document.ts';
import { type ExportedLink, fieldHeader, itemColumns, markColumns, type Snapshot, titleOf } from './columns.ts';

const STANDARD_NAMES: Record<string, string> = {
  number: 'ReqIF.ForeignID',
  title: 'ReqIF.Name',
  description: 'ReqIF.Text',
};

const escaped = (text: string) =>
  text.replace(/[&<>"\n\t\u0085\u2028]/g, (character) => `&#${character.charCodeAt(0)};`);
const tag = (name: string, ...content: string[]) => `<${name}>${content.join('')}</${name}>`;
const reference = (holder: string, kind: string, identifier: string) => tag(holder, tag(`${kind}-REF`, identifier));

/** Identifiers follow from the project and a name, so that each export updates the types of the last. */
const idFor = (project: Project, ...names: string[]) => `_${sha256([project.id, ...names].join('\n')).slice(0, 16)}`;

type Identified = (name: string, identifier: string, content?: string, attributes?: Record<string, string>) => string;

function attributesOf(snapshot: Snapshot, type: ItemType) {
  const { project } = snapshot;
  const items = snapshot.items.filter((item) => item.type === type.slug);
  return [...itemColumns(project, items), ...markColumns(snapshot)].map(({ header, value }) => {
    const field = type.fields.find(({ key }) => fieldHeader(project, key) === header);
    const choices = field && project.choicesOf(field);
    const kind = choices ? 'ENUMERATION' : header === 'description' ? 'XHTML' : 'STRING';
    const [id, datatype] = [
      idFor(project, type.slug, header),
      idFor(project, kind, ...(choices ? [type.slug, header] : [])),
    ];
    const definition = reference('DEFINITION', `ATTRIBUTE-DEFINITION-${kind}`, id);
    function write(item: Item): string {
      const text = value(item);
      if (!text) return '';
      if (choices)
        return tag(
          'ATTRIBUTE-VALUE-ENUMERATION',
          definition,
          reference('VALUES', 'ENUM-VALUE', `${datatype}-${choices.indexOf(text)}`),
        );
      if (kind === 'STRING')
        return `<ATTRIBUTE-VALUE-STRING THE-VALUE="${escaped(text)}">${definition}</ATTRIBUTE-VALUE-STRING>`;
      return tag(
        'ATTRIBUTE-VALUE-XHTML',
        definition,
        tag('THE-VALUE', tag('xhtml:div', text.split('\n').map(escaped).join('<xhtml:br/>'))),
      );
    }
    return {
      name: Object.hasOwn(STANDARD_NAMES, header) ? (STANDARD_NAMES[header] as string) : header,
      kind,
      choices,
      id,
      datatype,
      write,
    };
  });
}

type Attribute = ReturnType<typeof attributesOf>[number];

function datatypes(project: Project, attributes: Attribute[], identified: Identified): string {
  const enumeration = ({ name, datatype, choices = [] }: Attribute) => {
    const values = choices.map((choice, key) =>
      identified(
        'ENUM-VALUE',
        `${datatype}-${key}`,
        tag('PROPERTIES', `<EMBEDDED-VALUE KEY="${key}" OTHER-CONTENT=""/>`),
        { 'LONG-NAME': choice },
      ),
    );
    return identified('DATATYPE-DEFINITION-ENUMERATION', datatype, tag('SPECIFIED-VALUES', ...values), {
      'LONG-NAME': name,
    });
  };
  return tag(
    'DATATYPES',
    identified('DATATYPE-DEFINITION-STRING', idFor(project, 'STRING'), '', {
      'LONG-NAME': 'String',
      'MAX-LENGTH': String(MAX_ITEM_LENGTH),
    }),
    identified('DATATYPE-DEFINITION-XHTML', idFor(project, 'XHTML'), '', { 'LONG-NAME': 'XHTML' }),
    identified('DATATYPE-DEFINITION-BOOLEAN', idFor(project, 'BOOLEAN'), '', { 'LONG-NAME': 'Boolean' }),
    ...attributes.filter(({ choices }) => choices).map(enumeration),
  );
}

export function* writeReqif(snapshot: Snapshot): Generator<string> {
  const { project, items, links } = snapshot;
  const now = new Date().toISOString();
  const identified: Identified = (name, identifier, content = '', attributes = {}) => {
    const written = Object.entries(attributes).map(([key, value]) => ` ${key}="${escaped(value)}"`);
    return `<${name} IDENTIFIER="${identifier}" LAST-CHANGE="${now}"${written.join('')}>${content}</${name}>\n`;
  };
  const definition = ({ name, kind, id, datatype }: Pick<Attribute, 'name' | 'id' | 'datatype'> & { kind: string }) =>
    identified(`ATTRIBUTE-DEFINITION-${kind}`, id, reference('TYPE', `DATATYPE-DEFINITION-${kind}`, datatype), {
      'LONG-NAME': name,
      ...(kind === 'ENUMERATION' && { 'MULTI-VALUED': 'false' }),
    });

  const types = project.structure.itemTypes.map((type) => ({
    type,
    id: idFor(project, type.slug),
    attributes: attributesOf(snapshot, type),
  }));
  const typeOf = new Map(types.map((each) => [each.type.slug, each]));
  const allLinks = [...links.values()].flat();
  // A general link goes back under the name that its relation had.
  const relationName = ({ type, origin }: ExportedLink) =>
    project.linkType(type).general && origin?.type ? String(origin.type) : type;
  const relationTypes = new Map(
    [...new Set(allLinks.map(relationName))].map((name) => [name, idFor(project, 'relation', name)]),
  );

  function object(item: Item): string {
    const { id, attributes } = typeOf.get(item.type) as (typeof types)[number];
    return identified(
      'SPEC-OBJECT',
      identifierOf(item),
      tag('VALUES', ...attributes.map(({ write }) => write(item))) + reference('TYPE', 'SPEC-OBJECT-TYPE', id),
    );
  }
  const used = new Set<string>();
  function relation(link: ExportedLink): string {
    const { from, type, to, origin, suspect } = link;
    const typeId = relationTypes.get(relationName(link)) as string;
    const kept = origin?.identifier ? validIdentifier(String(origin.identifier)) : undefined;
    const identifier = kept && !used.has(kept) ? kept : idFor(project, from.id, type, to.id);
    if (kept) used.add(kept);
    const values = suspect
      ? tag(
          'VALUES',
          `<ATTRIBUTE-VALUE-BOOLEAN THE-VALUE="true">${reference('DEFINITION', 'ATTRIBUTE-DEFINITION-BOOLEAN', `${typeId}-suspect`)}</ATTRIBUTE-VALUE-BOOLEAN>`,
        )
      : '';
    const ends =
      reference('SOURCE', 'SPEC-OBJECT', identifierOf(from)) + reference('TARGET', 'SPEC-OBJECT', identifierOf(to));
    return identified('SPEC-RELATION', identifier, values + ends + reference('TYPE', 'SPEC-RELATION-TYPE', typeId));
  }
  function* streamed<Row>(rows: Row[], write: (row: Row) => string): Generator<string> {
    for (const chunk of chunks(rows, 500)) yield chunk.map(write).join('');
  }

  const tool = `${TOOL_ID} ${VERSION}`;
  const header = [
    tag('CREATION-TIME', now),
    tag('REQ-IF-TOOL-ID', tool),
    tag('REQ-IF-VERSION', '1.0'),
    tag('SOURCE-TOOL-ID', tool),
    tag('TITLE', escaped(titleOf(snapshot))),
  ];
  yield '<?xml version="1.0" encoding="UTF-8"?>\n<REQ-IF xmlns="http://www.omg.org/spec/ReqIF/20110401/reqif.xsd" xmlns:xhtml="http://www.w3.org/1999/xhtml">\n';
  yield `<THE-HEADER><REQ-IF-HEADER IDENTIFIER="_${randomUUID()}">${header.join('')}</REQ-IF-HEADER></THE-HEADER>\n<CORE-CONTENT><REQ-IF-CONTENT>\n`;
  yield datatypes(
    project,
    types.flatMap(({ attributes }) => attributes),
    identified,
  );
  yield tag(
    'SPEC-TYPES',
    ...types.map(({ type, id, attributes }) =>
      identified('SPEC-OBJECT-TYPE', id, tag('SPEC-ATTRIBUTES', ...attributes.map(definition)), {
        'LONG-NAME': type.name,
      }),
    ),
    ...[...relationTypes].map(([name, id]) =>
      identified(
        'SPEC-RELATION-TYPE',
        id,
        tag(
          'SPEC-ATTRIBUTES',
          definition({ name: 'suspect', kind: 'BOOLEAN', id: `${id}-suspect`, datatype: idFor(project, 'BOOLEAN') }),
        ),
        { 'LONG-NAME': name },
      ),
    ),
    identified('SPECIFICATION-TYPE', idFor(project, 'SPECIFICATION-TYPE'), '', { 'LONG-NAME': 'Specification' }),
  );
  yield '<SPEC-OBJECTS>\n';
  yield* streamed(items, object);
  yield '</SPEC-OBJECTS><SPEC-RELATIONS>\n';
  yield* streamed(allLinks, relation);
  yield `</SPEC-RELATIONS><SPECIFICATIONS><SPECIFICATION IDENTIFIER="${idFor(project, 'SPECIFICATION')}" LAST-CHANGE="${now}" LONG-NAME="${escaped(titleOf(snapshot))}"><CHILDREN>\n`;
  yield* streamed(items, (item) =>
    identified('SPEC-HIERARCHY', idFor(project, item.id), reference('OBJECT', 'SPEC-OBJECT', identifierOf(item))),
  );
  yield `</CHILDREN>${reference('TYPE', 'SPECIFICATION-TYPE', idFor(project, 'SPECIFICATION-TYPE'))}</SPECIFICATION></SPECIFICATIONS>\n</REQ-IF-CONTENT></CORE-CONTENT></REQ-IF>\n`;
}
