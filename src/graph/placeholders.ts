// Text that stands where an answer should be. The word lists are English.

const oneOf = (words: string) =>
  `(?:${words
    .trim()
    .split(/\s*,\s*/)
    .join('|')})`;

const MARKER = String.raw`\b(?:TB[ADC]s?|tb[adc]|T\.B\.[ADC]|TODO|FIXME|X{2,4}(?![-/]?[\dA-Z]|\)?[-/.]X))\b(?<![-/.\d]X+)|\?{3}`;

/** After "to be", these leave a matter open wherever they stand. */
const UNSETTLED = oneOf('determined, confirmed, decided, discussed, agreed, clarified');
/** These do so only at the start of a sentence, or after "yet": "the volume to be added" is a plain phrase. */
const UNDONE = oneOf(`added, advised, announced, assessed, checked, completed, defined, documented, done, established,
  evaluated, filled in, finali[sz]ed, investigated, justified, provided, resolved, reviewed, specified, updated, written`);
const WORK = oneOf(`analysis, approval, assessment, clarification, confirmation, data, decision, discussion, evaluation,
  feedback, input, investigation, results, review, sign-?off`);

const ANYWHERE = [
  `to be ${UNSETTLED}`,
  `(?:yet|still|remains?) to be ${UNDONE}`,
  `not yet (?:been )?(?:${UNSETTLED}|${UNDONE})`,
  `will be (?:${UNSETTLED}|${UNDONE}) later`,
  'lorem ipsum',
];
const OPENERS = [
  `(?:needs? )?to be ${UNDONE}`,
  `will be ${UNSETTLED}`,
  'to (?:discuss|decide|clarify) with',
  `(?:pending|awaiting|waiting (?:for|on)|under|needs) (?:[a-z-]{1,20} ){0,3}${WORK}(?= (?:by|from|of|with)\\b| *(?:[.;(]|$))`,
  '(?:pending|to ?do|to follow|to come|in progress|placeholder)(?= *(?:[.:]|$))',
];

const MARKERS = new RegExp(MARKER);
const PHRASES = new RegExp(String.raw`\b(?:${ANYWHERE.join('|')})\b|(?<=^|[.;] |[[(])(?:${OPENERS.join('|')})\b`, 'im');

/** The first placeholder in a text. */
export const placeholderIn = (text: string): string | undefined => (MARKERS.exec(text) ?? PHRASES.exec(text))?.[0];

const NO_ANSWER = /^(?:n\/?a|none|not applicable|unknown|open|later)\.?$|^[\s\p{P}]+$/iu;

/** Whether a field answers its question. "None" is no placeholder, but neither is it a harm or a rationale. */
export const isAnswer = (value: string): boolean => !NO_ANSWER.test(value) && !placeholderIn(value);
