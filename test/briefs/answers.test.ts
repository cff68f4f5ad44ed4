import { expect, test } from 'vitest';
import { readAnswer } from '../../src/proposals/answer.ts';

const answer = {
  summary: 'Braces } and "quotes" \\ too.',
  descriptors: [{ op: 'create_link', from: 'a', linkType: 'b', to: 'c' }],
};
const json = JSON.stringify(answer, null, 2);

test.each([
  ['alone', json],
  ['in a code fence, with prose around it', `Here {is} my [answer]:\n\`\`\`json\n${json}\n\`\`\`\nLet me know {more}.`],
  ['after a remark on the format', `Here is the {"summary", "descriptors"} object: ${json}`],
  ['with a trailing comma', json.replace('"c"', '"c",').replace(/]\n}$/, '],\n}')],
  ['after a sketch of the format', `It is {"summary": "...", "descriptors": [...]}, so: ${json}`],
  ['given twice', `${json}\nOnce more: ${json}`],
])('an answer is found %s', (_case, reply) => {
  expect(readAnswer(reply)).toEqual(answer);
});

test('curly quotes and raw line breaks are mended, and the text is kept', () => {
  expect(readAnswer('{“summary”: “It’s here.”, “descriptors”: [{“op”: “a”, “description”: “One\ntwo”}]}')).toEqual({
    summary: 'It’s here.',
    descriptors: [{ op: 'a', description: 'One\ntwo' }],
  });
});

test('a bare list of descriptors is an answer too', () => {
  expect(readAnswer(JSON.stringify(answer.descriptors))).toEqual({ ...answer, summary: '' });
});

test.each([
  ['cut off', json.slice(0, -3), 'cut off'],
  [
    'cut off between descriptors',
    'Here:\n{"summary": "", "descriptors": [{"op": "a"},',
    /opens at line 2, column 1 .*Copy the whole reply/,
  ],
  [
    'beyond mending',
    '{"summary": "",\n"descriptors": [{"op": "a", : 1}]}',
    /malformed at line 2, column 29.*Correct it there/,
  ],
  ['short of some descriptors', '{"descriptors": [{"op": "a"}, ... ]}', 'malformed at line 1, column 31'],
  ['commented', '{"descriptors": [{"op": "a"} // and five more\n]}', 'malformed at line 1, column 30'],
  ['missing a value', '{"descriptors": [{"op": "a", "fields": {"source": }}]}', 'malformed at line 1'],
  ['wrongly escaped', '{"descriptors": [{"op": "a", "title": "flow \\le 5"}]}', 'malformed at line 1, column 45'],
  [
    'too long to mend',
    `{"descriptors": [{"op": "a",},\n{"op": "${'x'.repeat(50_000)}"}]}`,
    'malformed at line 1, column 29',
  ],
  ['a sketch of the format', 'It is {"summary": "...", "descriptors": [...]}.', 'no JSON object'],
  ['prose alone', 'I could not do it.', 'no JSON object'],
  ['two different answers', `${json} or {"summary": "", "descriptors": []}`, 'more than one'],
])('a reply that is %s is refused with the cause', (_case, reply, cause) => {
  expect(() => readAnswer(reply)).toThrow(cause);
});
