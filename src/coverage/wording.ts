// Finds wording that keeps a requirement from being verified. The word lists are English.
import { quote } from '../common/text.ts';
import type { Content } from '../graph/item.ts';
import type { Project } from '../projects/project.ts';
import { placeholderIn } from './placeholders.ts';

export interface Finding {
  kind: 'vague' | 'escape' | 'open-ended' | 'compound' | 'no-shall' | 'placeholder' | 'question' | 'unfinished';
  message: string;
}

const anyOf = (phrases: string) =>
  new RegExp(
    `(?<![\\w-])(?:${phrases
      .trim()
      .split(/\s*,\s*/)
      .join('|')})(?![\\w-])`,
    'i',
  );

const PATTERNS: [Finding['kind'], RegExp, string][] = [
  [
    'vague',
    anyOf(`user[- ]friendly, easy, easily, intuitive(?:ly)?, quick(?:ly)?, fast, rapidly, promptly, timely, adequate(?:ly)?,
      sufficient(?:ly)?, reasonabl[ey], robust, seamless(?:ly)?, efficient(?:ly)?, excessive(?:ly)?, (?<!least |most )significant(?:ly)?,
      clearly, approximately, minimal, optimal(?:ly)?, state[- ]of[- ]the[- ]art, high[- ]quality, suitabl[ey],
      (?<!as |if |where |when )appropriate(?:ly)?, periodically, convenient(?:ly)?, comfortabl[ey], lightweight`),
    'is open to opinion; state a limit or a criterion',
  ],
  [
    'escape',
    anyOf(`(?:if|where|when|wherever|whenever) (?:possible|practical|practicable|feasible|appropriate|necessary),
      as (?:appropriate|necessary|far as practicable), as \\w+(?: \\w+){0,3} as possible, to the extent \\w+,
      best[- ]effort, ideally, preferably`),
    'lets any design comply; state the condition or drop it',
  ],
  [
    'open-ended',
    anyOf(`etc, and so (?:on|forth), (?:but )?(?:is |are )?not limited to, among others, and the like`),
    'leaves the list open; name every member',
  ],
  ['question', /[[(][^[\]()?]{0,120}\?\s*[\])]|(?:[\w']+ ){2,8}[\w']+\?(?=\s|$)/, 'is an open question'],
  ['unfinished', /\b(?:of|the|an|and|or|between|than|within|when|if|shall)\s*$/, 'ends the text, which seems cut off'],
];

const OBLIGATION = /\b(?:shall|must)\b/gi;
const MOST_CHARACTERS_READ = 20_000;

/** Quoted text is a label or a message, not the requirement's own wording. */
const withoutQuotations = (text: string) => text.replace(/"[^"\n]{1,200}"|“[^”\n]{1,200}”/g, '"…"');

export function wordingFindings(
  project: Project,
  item: Pick<Content, 'title' | 'description'> & { type: string },
): Finding[] {
  if (!project.itemType(item.type).checkWording) return [];
  const text = withoutQuotations((item.description || item.title).slice(0, MOST_CHARACTERS_READ));
  const findings: Finding[] = [];
  for (const [kind, pattern, advice] of PATTERNS) {
    const found = pattern.exec(text)?.[0].trim();
    if (found) findings.push({ kind, message: `${quote(found)} ${advice}.` });
  }
  const placeholder = placeholderIn(text);
  if (placeholder) {
    const message = `${quote(placeholder)} is a placeholder; the value is still to be decided.`;
    findings.push({ kind: 'placeholder', message });
  }
  const obligations = text.replace(/\bshall shall\b/g, 'shall').match(OBLIGATION)?.length ?? 0;
  if (obligations > 1) {
    findings.push({
      kind: 'compound',
      message: `${obligations} obligations in one requirement; each needs its own test.`,
    });
  }
  if (!/\bshall\b/i.test(text) && /\b(?:the|is|are|be|will|must|should|to)\b/i.test(text)) {
    findings.push({ kind: 'no-shall', message: 'No "shall": binding requirements are stated with it.' });
  }
  return findings;
}
