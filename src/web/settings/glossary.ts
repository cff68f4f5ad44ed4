import { Refusal } from '../../common/errors.ts';
import { quote } from '../../common/text.ts';
import type { ProjectContext } from '../../projects/template-schema.ts';

type Glossary = ProjectContext['glossary'];

const lineOf = ({ term, meaning }: Glossary[number]) => `${term} = ${meaning}`.trim();

export const glossaryText = (glossary: Glossary): string => glossary.map(lineOf).join('\n');

/** A colon or dash inside a word belongs to the term, as in "I:E ratio" or "set-up". */
const SEPARATOR = /=|\t|:\s|：|\s[-–—]\s/;

function entryOf(line: string): Glossary[number] {
  const found = SEPARATOR.exec(line);
  if (found?.index)
    return { term: line.slice(0, found.index).trim(), meaning: line.slice(found.index + found[0].length).trim() };
  throw new Refusal('invalid_input', `The glossary line ${quote(line)} has no meaning. Write it as: term = meaning.`);
}

/** Lines that were left alone keep their entries, whatever their terms hold. */
export function readGlossary(lines: string[], present: Glossary): Glossary {
  const known = new Map(present.map((entry) => [lineOf(entry), entry]));
  return lines.map((line) => known.get(line) ?? entryOf(line));
}
