// Sends decisions in the background, in order. Each is bound to its card and its text at the moment it is given, so
// nothing that the reviewer or a colleague does later can turn it into another.
import {
  acceptFormOf,
  cards,
  currentCard,
  focusForm,
  goTo,
  highlight,
  isInUse,
  isUndecided,
  nextUndecided,
  refresh,
  replace,
  valuesOf,
} from './cards.js';
import { forget, hasTyping } from './drafts.js';
import { pauseKeys } from './resting-keys.js';
import { holdHeight, steadily, usesKeyboard } from './steady.js';

let queue = Promise.resolve();
/** The decisions given and not yet answered, each with its part's id and the positions that it settles. */
const unanswered = new Set();

/** This tab's acceptances and dismissals that it has not taken back, the latest last. */
const given = [];

export const isSaving = () => unanswered.size > 0;

function callout(tone, text) {
  return Object.assign(document.createElement('p'), { className: `callout ${tone}`, textContent: text });
}

const say = (...messages) => document.getElementById('messages').replaceChildren(...messages);

const positionsOnTheirWay = () => [...unanswered].flatMap(({ positions }) => positions);

/** The undecided cards that hold any of these proposals. */
const cardsHolding = (positions) =>
  cards().filter(
    (card) => isUndecided(card) && valuesOf(acceptFormOf(card), 'position').some((each) => positions.includes(each)),
  );

/** A form whose text an acceptance would drop: edits go along only when they are on screen and in the form that is sent. */
function typingLeftBehind(sent, positions) {
  const isLeft = (form) =>
    form === sent ? !form.closest('details').open : form.closest('.card') !== sent.closest('.card');
  return cardsHolding(positions)
    .flatMap((card) => [...card.querySelectorAll('.folded form')])
    .find((form) => hasTyping(form) && isLeft(form));
}

/** What the form says, less the proposals that a decision still on its way will settle. */
function bodyOf(form, submitter) {
  const body = new URLSearchParams(new FormData(form, submitter));
  for (const position of positionsOnTheirWay()) body.delete('position', position);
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

/** Makes a refused card the current one again, unless another is being typed into. Only a pointer keeps the page still. */
function returnTo(part) {
  if (!part.matches('.card') || document.activeElement.closest('.folded[open]')) return;
  if (usesKeyboard()) goTo(part);
  else part.focus({ preventScroll: true });
  pauseKeys();
}

function takeOver(page, postedId) {
  for (const part of document.querySelectorAll('.card, #review-bar')) {
    const fresh = page.getElementById(part.id);
    if (!fresh) continue;
    if (part.id === postedId) replace(part, fresh);
    else if (part.matches('.card')) refresh(part, fresh);
    else if (!part.matches('.saving') && !isInUse(part)) replace(part, fresh);
  }
}

async function answerTo(form, body) {
  const response = await fetch(form.action, { method: 'POST', body });
  const page = new DOMParser().parseFromString(await response.text(), 'text/html');
  return { page, saved: response.redirected };
}

const NO_ANSWER = 'Tracegate did not answer, so this may not have been saved. It is safe to send it again.';

async function send(decision) {
  const { form, body, partId, waiting } = decision;
  const { page = new Document(), saved } = await answerTo(form, body).catch(() => ({}));
  const messages = [...page.querySelectorAll('#messages > *, .typed')];
  const part = () => document.getElementById(partId);
  // The part is shown anew when the last of its decisions is answered.
  const isLast = ![...unanswered].some((other) => other !== decision && other.partId === partId);
  if (saved) forget(form);
  // Taken from this decision's own answer, so that it can undo no other.
  if (saved) decision.undoing = page.getElementById(decision.cardId)?.querySelector('[data-key=u]')?.form;
  steadily(currentCard(), () => {
    for (const each of waiting) if (each.id !== partId) each.classList.remove('saving');
    if (isLast && !saved) part().classList.remove('folded-away');
    takeOver(page, isLast && partId);
    if (isLast) part().classList.remove('saving', 'folded-away');
    if (!saved) showRefusal(part(), messages.length ? messages : [callout('bad', NO_ANSWER)]);
    // The note of a refusal stays until it is followed.
    else if (!document.querySelector('#messages a')) say(...messages);
  });
  if (!saved) returnTo(part());
}

/** Gives the decision in `form`. */
export function decide(form, submitter) {
  const part = form.closest('.card, #review-bar');
  const linkRow = submitter?.closest('.card-links > li');
  if ((linkRow ?? part).closest('.saving')) return;
  const body = bodyOf(form, submitter);
  const chosen = body.getAll(body.has('only') ? 'only' : 'position');
  const positions = [...chosen, ...(body.has('only') ? [] : body.getAll('brings'))];
  if (chosen.length === 0) return;

  const accepted = form.action.endsWith('/accept') ? [...body.getAll('position'), ...body.getAll('brings')] : [];
  const typedIn = typingLeftBehind(form, accepted);
  if (typedIn) {
    say(callout('warn', 'Nothing was accepted: this card holds what you typed. Decide it first, or clear that.'));
    goTo(typedIn.closest('.card'));
    return focusForm(typedIn.closest('details'));
  }

  holdHeight(part);
  for (const told of document.querySelectorAll(`#${part.id} .refusal, #messages :has(> [href="#${part.id}"])`))
    told.remove();
  // A card stays open to other decisions while one of its links is saved.
  const waiting = linkRow ? [linkRow] : [part, ...(part.matches('.card') ? [] : cardsHolding(positions))];
  const settlesCard = !linkRow && part.matches('.card.pending');
  for (const each of waiting) each.classList.add('saving');
  if (settlesCard && usesKeyboard()) {
    // It folds now, not when the answer comes, so that the next card does not move while it is being read.
    part.style.minHeight = '';
    part.classList.add('folded-away');
    goTo(nextUndecided(part));
  } else if (settlesCard) {
    highlight(nextUndecided(part));
    currentCard().focus({ preventScroll: true });
  }
  const decision = { form, body, partId: part.id, positions, waiting };
  // A link's own button leaves its card open, with nothing on it to undo.
  const card = linkRow ? undefined : waiting.find((each) => each.matches('.card.pending'));
  if (!/\/(undo|reopen)$/.test(form.action)) given.push(Object.assign(decision, { cardId: card?.id }));
  unanswered.add(decision);
  queue = queue.then(() => send(decision)).finally(() => unanswered.delete(decision));
}

/** Takes back the latest decision given in this tab, once it has been answered, and shows its card again. */
export async function undoLatest() {
  const decision = given.pop();
  await queue;
  const card = decision?.undoing && document.getElementById(decision.cardId);
  if (!card) return say(callout('info', 'There is no decision here to undo. History has every change.'));
  goTo(card);
  const { action } = decision.undoing;
  const isSame = (form) =>
    form.action === action && String(valuesOf(form, 'acceptedAt')) === String(valuesOf(decision.undoing, 'acceptedAt'));
  const form = [...card.querySelectorAll('form')].find(isSame);
  if (form) decide(form);
  else say(callout('info', 'That decision has been taken back already.'));
}
