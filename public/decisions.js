// Sends decisions in the background, in order. Each is bound to its card and its text at the moment it is given, so
// nothing that the reviewer or a colleague does later can turn it into another.
import {
  acceptFormOf,
  cards,
  currentCard,
  focusForm,
  goTo,
  highlight,
  nextUndecided,
  refresh,
  replace,
  valuesOf,
} from './cards.js';
import { forget, hasTyping } from './drafts.js';
import { holdHeight, steadily, usesKeyboard } from './steady.js';

let queue = Promise.resolve();
/** The decisions given and not yet answered, each with the positions of the proposals that it settles. */
const unanswered = new Set();

export const isSaving = () => unanswered.size > 0;

function callout(tone, text) {
  return Object.assign(document.createElement('p'), { className: `callout ${tone}`, textContent: text });
}

const say = (...messages) => document.getElementById('messages').replaceChildren(...messages);

/** A card's edits go along only when they are on screen and in the form that is sent. */
function cardWithEditsLeftBehind(form, positions) {
  return cards().find((card) => {
    const editor = card.matches('.pending:not(.saving)') && acceptFormOf(card);
    if (!editor || !hasTyping(editor)) return false;
    if (editor === form) return !editor.closest('details').open;
    return valuesOf(editor, 'position').some((position) => positions.includes(position));
  });
}

/** What the form says, less the proposals that a decision still on its way will settle. */
function bodyOf(form, submitter) {
  const body = new URLSearchParams(new FormData(form, submitter));
  for (const position of [...unanswered].flat()) body.delete('position', position);
  return body;
}

function showRefusal(part, explanation) {
  const refusal = Object.assign(document.createElement('div'), { className: 'refusal stack' });
  refusal.append(...explanation);
  part.append(refusal);
  const link = Object.assign(document.createElement('a'), { href: `#${part.id}`, textContent: 'Show it' });
  const note = callout('warn', 'A decision was not saved. ');
  link.addEventListener('click', () => note.remove());
  note.append(link);
  say(note);
}

/** Takes someone who works by keyboard back to a refused card, unless they are typing into another. */
function returnTo(part) {
  if (!part.matches('.card') || document.activeElement.closest('.folded[open]')) return;
  goTo(part);
  document.dispatchEvent(new Event('interrupted'));
}

function takeOver(page, postedId, refused) {
  for (const part of document.querySelectorAll('.card, #review-bar')) {
    const fresh = page.getElementById(part.id);
    if (!fresh) continue;
    if (part.id === postedId) {
      if (refused) part.classList.remove('folded-away');
      replace(part, fresh);
    } else if (part.matches('.card')) refresh(part, fresh);
    else if (!part.matches('.saving, :has(.folded[open])')) replace(part, fresh);
  }
}

async function answerTo(form, body) {
  const response = await fetch(form.action, { method: 'POST', body });
  const page = new DOMParser().parseFromString(await response.text(), 'text/html');
  return { page, saved: response.redirected };
}

const NO_ANSWER = 'Tracegate did not answer, so this may not have been saved. It is safe to send it again.';

async function send({ form, body, part }) {
  const { page = new Document(), saved } = await answerTo(form, body).catch(() => ({}));
  const messages = [...page.querySelectorAll('#messages > *, .typed')];
  if (saved) forget(form);
  steadily(currentCard(), () => {
    takeOver(page, part.id, !saved);
    part.classList.remove('saving', 'folded-away');
    if (!saved) showRefusal(document.getElementById(part.id), messages.length ? messages : [callout('bad', NO_ANSWER)]);
    // The note of a refusal stays until it is followed.
    else if (!document.querySelector('#messages a')) say(...messages);
  });
  if (!saved && usesKeyboard()) returnTo(document.getElementById(part.id));
}

/** Gives the decision in `form`. */
export function decide(form, submitter) {
  const part = form.closest('.card, #review-bar');
  if (part.matches('.saving')) return;
  const body = bodyOf(form, submitter);
  const chosen = body.getAll(body.has('only') ? 'only' : 'position');
  const positions = [...chosen, ...(body.has('only') ? [] : body.getAll('brings'))];
  if (chosen.length === 0) return;

  const edited =
    form.action.endsWith('/accept') &&
    cardWithEditsLeftBehind(form, [...body.getAll('position'), ...body.getAll('brings')]);
  if (edited) {
    say(callout('warn', 'Nothing was accepted: this card has your edits. Accept it with them, or discard them.'));
    goTo(edited);
    return focusForm(acceptFormOf(edited).closest('details'));
  }

  holdHeight(part);
  for (const told of document.querySelectorAll(`#${part.id} .refusal, #messages :has(> [href="#${part.id}"])`))
    told.remove();
  part.classList.add('saving');
  const settlesCard = part.matches('.card.pending') && !body.has('only') && form.closest('.card > .controls');
  if (settlesCard && usesKeyboard()) {
    // It folds now, not when the answer comes, so that the next card does not move while it is being read.
    part.style.minHeight = '';
    part.classList.add('folded-away');
    goTo(nextUndecided(part));
  } else if (settlesCard) {
    highlight(nextUndecided(part));
    currentCard().focus({ preventScroll: true });
  }
  unanswered.add(positions);
  queue = queue.then(() => send({ form, body, part })).finally(() => unanswered.delete(positions));
}
