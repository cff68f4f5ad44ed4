import { strToU8, zipSync } from 'fflate';
import { beforeAll, expect, test } from 'vitest';
import { startTracegate } from '../support/tracegate.ts';

let app;
beforeAll(async () => {
  app = await startTracegate({}, { demo: false });
});

const ref = (holder, kind, id) => `<${holder}><${kind}-REF>${id}</${kind}-REF></${holder}>`;
const defined = (kind, id) => ref('DEFINITION', `ATTRIBUTE-DEFINITION-${kind}`, id);
const simple = (kind, id, value) =>
  `<ATTRIBUTE-VALUE-${kind} THE-VALUE="${value}">${defined(kind, id)}</ATTRIBUTE-VALUE-${kind}>`;
const xhtml = (body) =>
  `<ATTRIBUTE-VALUE-XHTML>${defined('XHTML', 'text')}<THE-VALUE><x:div>${body}</x:div></THE-VALUE></ATTRIBUTE-VALUE-XHTML>`;
const object = (id, ...values) =>
  `<SPEC-OBJECT IDENTIFIER="${id}"><VALUES>${values.join('')}</VALUES>${ref('TYPE', 'SPEC-OBJECT-TYPE', 'req')}</SPEC-OBJECT>`;
const numbered = (id, ...values) => object(`o-${id}`, simple('STRING', 'id', id), ...values);
const relation = (id, from, to) =>
  `<SPEC-RELATION IDENTIFIER="${id}">${ref('SOURCE', 'SPEC-OBJECT', from)}${ref('TARGET', 'SPEC-OBJECT', to)}${ref('TYPE', 'SPEC-RELATION-TYPE', 'refines')}</SPEC-RELATION>`;
const node = (id, ...children) =>
  `<SPEC-HIERARCHY>${ref('OBJECT', 'SPEC-OBJECT', id)}<CHILDREN>${children.join('')}</CHILDREN></SPEC-HIERARCHY>`;

const NAMES = {
  id: 'ReqIF.ForeignID',
  text: 'ReqIF.Text',
  chapter: 'ReqIF.ChapterName',
  count: 'Count',
  ratio: 'Ratio',
  done: 'Done',
  due: 'Due',
  tags: 'Tags',
};
const TYPES = `
  <DATATYPES><DATATYPE-DEFINITION-ENUMERATION><SPECIFIED-VALUES>
    <ENUM-VALUE IDENTIFIER="e1" LONG-NAME="Red"/><ENUM-VALUE IDENTIFIER="e2" LONG-NAME="Green"/>
  </SPECIFIED-VALUES></DATATYPE-DEFINITION-ENUMERATION></DATATYPES>
  <SPEC-TYPES><SPEC-OBJECT-TYPE IDENTIFIER="req" LONG-NAME="Requirement"><SPEC-ATTRIBUTES>
    ${Object.entries(NAMES)
      .map(([id, name]) => `<ATTRIBUTE-DEFINITION-STRING IDENTIFIER="${id}" LONG-NAME="${name}"/>`)
      .join('')}
    <ATTRIBUTE-DEFINITION-STRING IDENTIFIER="status" LONG-NAME="Status"><DEFAULT-VALUE>${simple('STRING', 'status', 'Draft')}</DEFAULT-VALUE></ATTRIBUTE-DEFINITION-STRING>
  </SPEC-ATTRIBUTES></SPEC-OBJECT-TYPE><SPEC-RELATION-TYPE IDENTIFIER="refines" LONG-NAME="Refines"/></SPEC-TYPES>`;

const reqif = ({ objects = [], relations = [], outline = [] }) => `<?xml version="1.0"?>
  <REQ-IF xmlns:x="http://www.w3.org/1999/xhtml"><CORE-CONTENT><REQ-IF-CONTENT>${TYPES}
  <SPEC-OBJECTS>${objects.join('')}</SPEC-OBJECTS><SPEC-RELATIONS>${relations.join('')}</SPEC-RELATIONS>
  <SPECIFICATIONS><SPECIFICATION><CHILDREN>${outline.join('')}</CHILDREN></SPECIFICATION></SPECIFICATIONS>
  </REQ-IF-CONTENT></CORE-CONTENT></REQ-IF>`;

async function imported(content, options) {
  const key = await app.project();
  const load = (file, more) =>
    app.importing(key, file, { file: 'spec.reqif', type: 'design-input', ...options, ...more });
  const report = await load(content);
  const mcp = await app.mcp(key);
  return { key, load, report, mcp, item: (item) => mcp.call('get_item', { item }) };
}

test('every datatype and a default become readable values', async () => {
  const tags = `<ATTRIBUTE-VALUE-ENUMERATION>${defined('ENUMERATION', 'tags')}<VALUES><ENUM-VALUE-REF>e1</ENUM-VALUE-REF><ENUM-VALUE-REF>e2</ENUM-VALUE-REF></VALUES></ATTRIBUTE-VALUE-ENUMERATION>`;
  const values = [
    simple('INTEGER', 'count', 5),
    simple('REAL', 'ratio', '1.50'),
    simple('BOOLEAN', 'done', 'true'),
    simple('DATE', 'due', '2030-01-02T00:00:00Z'),
    tags,
  ];
  const { item } = await imported(reqif({ objects: [numbered('R-1', xhtml('Text'), ...values)] }));
  expect((await item('R-1')).extra).toEqual({
    Count: '5',
    Ratio: '1.50',
    Done: 'true',
    Due: '2030-01-02T00:00:00Z',
    Tags: 'Red, Green',
    Status: 'Draft',
  });
});

test('XHTML keeps its paragraphs, lists and tables as text, and its attachments are reported', async () => {
  const body = `<x:p>It shall
      stay <x:b>below</x:b> 10<x:sup>3</x:sup> &lt; x<!-- note --> <x:del>or not</x:del>:</x:p>
    <x:ol> <x:li>one<x:ul><x:li>inner</x:li></x:ul></x:li> <x:li><x:p>two</x:p></x:li> </x:ol>
    <x:table><x:tbody><x:tr><x:th>Rate</x:th> <x:th>Limit</x:th></x:tr><x:tr><x:td><x:p>5</x:p></x:td><x:td>6</x:td></x:tr></x:tbody></x:table>
    a<x:br/>b <x:object data="files/plot.png"/>`;
  const { item, report } = await imported(reqif({ objects: [numbered('R-1', xhtml(body))] }));
  expect((await item('R-1')).description).toBe(
    'It shall stay below 10^3 < x [deleted: or not]:\n1. one\n  - inner\n2. two\nRate | Limit\n5 | 6\na\nb [attachment: files/plot.png]',
  );
  expect(report.warnings).toContainEqual(expect.stringContaining('Object o-R-1: the attachment files/plot.png'));
});

test('cells that span rows or columns keep a table in line', async () => {
  const table = `<x:table><x:tr><x:th colspan="2">Alarm</x:th><x:th>Delay</x:th></x:tr>
    <x:tr><x:td rowspan="2">Air</x:td><x:td>High</x:td><x:td>5</x:td></x:tr><x:tr><x:td>Low</x:td><x:td>60</x:td></x:tr></x:table>`;
  const { item } = await imported(reqif({ objects: [numbered('R-1', xhtml(table))] }));
  expect((await item('R-1')).description).toBe('Alarm | | Delay\nAir | High | 5\nAir | Low | 60');
});

test('a relation is known by its inverse name, and mapping one later replaces its general link', async () => {
  const file = reqif({
    objects: ['A', 'B'].map((id) => numbered(id, xhtml(id))),
    relations: [relation('r1', 'o-A', 'o-B')],
  });
  const inverse = await imported(file.replace('"Refines"', '"is refined by"'));
  expect((await inverse.item('A')).links).toMatchObject([{ from: 'B', linkType: 'derives-from' }]);
  const { load, item } = await imported(file);
  await load(file, { map: ['Refines=derives-from'] });
  expect((await item('A')).links).toMatchObject([{ from: 'A', linkType: 'derives-from' }]);
});

test('headings become the section of the items below them', async () => {
  const heading = (id) => object(id, simple('STRING', 'chapter', id));
  const objects = [heading('Safety'), heading('Alarms'), ...['A', 'B', 'C'].map((id) => numbered(id, xhtml(id)))];
  const { item, report } = await imported(
    reqif({ objects, outline: [node('Safety', node('Alarms', node('o-A')), node('o-B')), node('o-C'), node('o-A')] }),
  );
  expect(report.items.created).toBe(3);
  expect(await Promise.all(['A', 'B', 'C'].map(async (id) => (await item(id)).extra.Section))).toEqual([
    'Safety › Alarms',
    'Safety',
    undefined,
  ]);
});

test('relations cross the files of an archive, as general links that count for nothing unless mapped', async () => {
  const archive = zipSync({
    'a/first.reqif': strToU8(
      reqif({
        objects: [numbered('A', xhtml('a'))],
        relations: [relation('r1', 'o-A', 'o-B'), relation('r2', 'o-A', 'o-gone')],
      }),
    ),
    'second.reqif': strToU8(reqif({ objects: [numbered('B', xhtml('b'))] })),
  });
  const hasOrigin = async ({ mcp }) =>
    !(await mcp.call('get_trace_gaps')).gaps.some(({ item, rule }) => item === 'A' && rule === 'input-has-origin');
  const general = await imported(archive, { file: 'spec.reqifz' });
  expect([(await general.item('A')).links, await hasOrigin(general)]).toMatchObject([
    [{ linkType: 'relates-to', to: 'B' }],
    false,
  ]);
  expect(general.report.warnings).toContainEqual(expect.stringContaining('Relation r2 was skipped: its target o-gone'));
  expect(
    await hasOrigin(
      await imported(archive, {
        file: 'spec.reqifz',
        type: undefined,
        map: ['Requirement=design-input', 'Refines=derives-from'],
      }),
    ),
  ).toBe(true);
});

test('identifiers are kept: a second import updates the same items, and an export names the same objects', async () => {
  const file = (text) =>
    reqif({
      objects: [object('first', xhtml(text)), object('second', xhtml('b'))],
      relations: [relation('r1', 'first', 'second')],
    });
  const { key, load } = await imported(file('a'));
  expect(await load(file('changed'))).toMatchObject({
    items: { created: 0, updated: 1, unchanged: 1 },
    links: { created: 0, unchanged: 1 },
  });
  const exported = String(await app.command('export', { project: key, format: 'reqif' }));
  for (const part of ['<SPEC-OBJECT IDENTIFIER="first"', '<SPEC-RELATION IDENTIFIER="r1"', 'LONG-NAME="Refines"'])
    expect(exported).toContain(part);
});

test.each([
  [
    'declared entities',
    '<!DOCTYPE r [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]><REQ-IF>&b;</REQ-IF>',
    /entities, which are never expanded/,
  ],
  ['deep nesting', `<REQ-IF>${'<a>'.repeat(5000)}`, /deeper than the limit of 200/],
  ['a file that is cut off', reqif({ objects: [numbered('A')] }).slice(0, -40), /not well-formed XML: spec.reqif:\d+/],
  ['other XML', '<html/>', /not ReqIF/],
])('%s is refused with the cause', async (_case, content, expected) => {
  await expect(imported(content)).rejects.toThrow(expected);
});
