import type { VNode } from 'preact';
import { renderToString } from 'preact-render-to-string';
import { type Visit, VisitContext } from './visit.ts';

// Joiners and variation selectors are at home between the letters of other scripts and in emoji.
const INVISIBLE = String.raw`(?!(?<=\P{ASCII})(?:[\u200c\u200d](?=\P{ASCII})|\ufe0f))[\p{Default_Ignorable_Code_Point}\p{Zl}\p{Zp}\x7f-\x9f\ufff9-\ufffb]`;
const ANY_INVISIBLE = new RegExp(INVISIBLE, 'u');
const MARKUP_OR_INVISIBLE = new RegExp(`<textarea[^]*?</textarea>|<(?:"[^"]*"|[^">])*>|(${INVISIBLE})`, 'gu');

/**
 * Spells out the characters that hide or reorder text. It works on the finished page, so that no view can forget
 * it, and spares form values, so that editing an item does not change what it holds.
 */
function revealInvisible(html: string): string {
  if (!ANY_INVISIBLE.test(html)) return html;
  return html.replace(MARKUP_OR_INVISIBLE, (markup, character?: string) =>
    character ? `⟨U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}⟩` : markup,
  );
}

export const renderFragment = (visit: Visit, view: VNode): string =>
  revealInvisible(renderToString(<VisitContext.Provider value={visit}>{view}</VisitContext.Provider>));

export const renderPage = (visit: Visit, page: VNode): string => `<!doctype html>${renderFragment(visit, page)}`;
