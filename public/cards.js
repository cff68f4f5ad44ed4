// The cards of the review page: which is current, and how each takes over what the server now says of it.
import { hasTyping, restoreDrafts } from './drafts.js';
import { turnKeysOff } from './resting-keys.js';
import { holdHeight } from './steady.js';

export const cards = () => [...document.querySelectorAll('.card')];
export const currentCard = () => document.querySelector('.card.current');
export const isUndecided = (card) => card.matches('.pending:not(.saving)');
export const valuesOf = (form, name) => new FormData(form).getAll(name);
export const acceptFormOf = (card) => document.getElementById(`${card.id}-accept`);

/** The first undecided card from this one on, going round to the start. */
export function nextUndecided(card) {
  const all = cards();
  return [...all.slice(Math.max(0, all.indexOf(card))), ...all].find(isUndecided) ?? card;
}

export function highlight(card) {
  currentCard()?.classList.remove('current');
  card?.classList.add('current');
}

/** Highlights a card and shows it, from its start if it is too tall to show whole. */
export function goTo(card) {
  if (!card) return;
  highlight(card);
  card.focus({ preventScroll: true });
  card.scrollIntoView({ block: 'nearest' });
  if (card.getBoundingClientRect().top < 0) card.scrollIntoView({ block: 'start' });
}

const LEAST_VISIBLE_PX = 150;

export function isInView(card) {
  const { top, bottom, height } = card.getBoundingClientRect();
  return Math.min(bottom, innerHeight) - Math.max(top, 0) >= Math.min(height - 1, LEAST_VISIBLE_PX, innerHeight / 2);
}

export function focusForm(details, options) {
  details.open = true;
  details.querySelector('input:not([type=hidden]), textarea')?.focus(options);
}

/** Whether someone is filling in one of its forms, or has done. */
export const isInUse = (part) =>
  [...part.querySelectorAll('.folded[open]')].some(
    (details) => details.contains(document.activeElement) || hasTyping(details.querySelector('form')),
  );

/** Opens the form that had the focus again in `fresh`, with the caret where it was. Says whether that could be done. */
function resumeTyping(fresh, { form, name, selectionStart, selectionEnd }) {
  const field =
    name && [...fresh.querySelectorAll('form')].find(({ action }) => action === form.action)?.elements[name];
  if (!field?.focus) return false;
  field.closest('details').open = true;
  field.focus({ preventScroll: true });
  field.setSelectionRange?.(selectionStart, selectionEnd);
  return true;
}

export function replace(part, fresh) {
  const focused = document.activeElement;
  const { form, name, selectionStart, selectionEnd } = focused;
  const [hadFocus, wasTyping] = [part.contains(focused), !part.matches('.saving') && focused.closest('.folded[open]')];
  if (!part.matches('.folded-away')) {
    holdHeight(fresh, part);
    if (!part.matches('.decided:not(:has(> [open]))'))
      fresh.querySelector(':scope > details')?.setAttribute('open', '');
  }
  // A card that someone else has reopened is unread, so no key may act on it yet.
  const reopened = part.matches('.decided:not(.saving)') && fresh.matches('.pending');
  fresh.classList.toggle('current', part.matches('.current') && !reopened);
  part.replaceWith(fresh);
  restoreDrafts(fresh);
  if (!hadFocus || (wasTyping && resumeTyping(fresh, { form, name, selectionStart, selectionEnd }))) return;
  fresh.focus({ preventScroll: true });
  if (wasTyping) turnKeysOff();
}

/**
 * Brings a card that was not the one decided up to date, as far as that cannot mislead. One with a form in use stays as
 * it is, and so does one in view that has become outdated: a decision on it is refused, and then it is shown anew.
 */
export function refresh(card, fresh) {
  if (card.matches('.saving') || isInUse(card)) return;
  const sameStatuses = card.dataset.statuses === fresh.dataset.statuses;
  const sameFooting = card.dataset.footing === fresh.dataset.footing || !fresh.matches('.pending');
  if (sameStatuses && sameFooting) {
    const [effects, freshEffects] = [card, fresh].map((each) => each.querySelector('.effects'));
    if (effects.isEqualNode(freshEffects)) return;
    holdHeight(card);
    effects.replaceWith(freshEffects);
  } else if (sameFooting || !card.matches('.pending') || !isInView(card)) replace(card, fresh);
}
