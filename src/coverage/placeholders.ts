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

const NOT_YET = `not yet (?:been )?(?:${UNSETTLED}|${UNDONE})`;
const LATER = '(?:pending|to ?do|to follow|to come|in progress|placeholder)';

const ANYWHERE = [
  `to be ${UNSETTLED}`,
  `(?:yet|remains?) to be ${UNDONE}`,
  `will be (?:${UNSETTLED}|${UNDONE}) later`,
  'lorem ipsum',
];
const OPENERS = [
  `(?:needs? |still )?to be ${UNDONE}`,
  `will be ${UNSETTLED}`,
  NOT_YET,
  'to (?:discuss|decide|clarify) with',
  `(?:pending|awaiting|waiting (?:for|on)|under|needs) (?:[a-z-]{1,20} ){0,3}${WORK}(?= (?:by|from|of|with)\\b|[.;)\\]]|$)`,
];

/** A space in a pattern stands for any short run of white space. */
const spaced = (pattern: string, flags: string) => new RegExp(pattern.replaceAll(' ', '\\s{1,4}'), flags);

const MARKERS = new RegExp(MARKER);
const PHRASES = spaced(String.raw`\b(?:${ANYWHERE.join('|')})\b|(?<=^|[.;] |[[(])(?:${OPENERS.join('|')})\b`, 'im');
const WHOLE_TEXT = spaced(String.raw`^(?:${LATER}|tb[adc]|\[(?:insert|enter|add) .{1,60}\])\.?$`, 'i');

/** The first placeholder in a text. */
export const placeholderIn = (text: string): string | undefined =>
  (MARKERS.exec(text) ?? PHRASES.exec(text) ?? WHOLE_TEXT.exec(text))?.[0];

const NO_ANSWER = /^(?:n\/?a|none|not applicable|unknown|open|later)\.?$|^[\s\p{P}]+$/iu;

/** In running text these are plain phrases, but a field of a few words that ends or begins so is putting off its answer. */
const SHORT_LENGTH = 80;
const PUT_OFF = spaced(
  String.raw`(?:\b(?:${LATER}|to be ${UNDONE}|${NOT_YET}|to (?:confirm|decide|advise|provide))|^not ${UNDONE})\.?$|^(?:discuss|check with|ask) `,
  'i',
);

/** Whether a field answers its question. "None" is no placeholder, but neither is it a harm or a rationale. */
export const isAnswer = (value: string): boolean =>
  !NO_ANSWER.test(value) && !placeholderIn(value) && !(value.length <= SHORT_LENGTH && PUT_OFF.test(value));
