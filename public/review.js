// The keys and clicks of the review page. A key acts at once on the card that is current and in view, or not at all.
import {
  acceptFormOf,
  cards,
  currentCard,
  focusForm,
  goTo,
  highlight,
  isInView,
  isUndecided,
  nextUndecided,
} from './cards.js';
import { decide, isSaving, undoLatest } from './decisions.js';
import { hasTyping } from './drafts.js';
import { keysAreOff, pauseKeys, turnKeysOff, turnKeysOn } from './resting-keys.js';
import { watchPointer } from './steady.js';

function step(by) {
  const all = cards();
  const from = all.indexOf(currentCard());
  goTo(from < 0 ? nextUndecided(all[0]) : all[from + by]);
}

function press(key) {
  const card = currentCard();
  const control = card && isUndecided(card) && card.querySelector(`[data-key="${key}"]`);
  if (!control || !isInView(card)) {
    goTo(nextUndecided(card));
    // A reason or an edit would have followed.
    if (key !== 'a') turnKeysOff();
    else if (!control) pauseKeys();
    return;
  }
  // A reason that was begun, or a form that was refused, is waiting for text and not for a key.
  const waiting = card.querySelector(
    card.matches(':has(.refusal)') ? '.folded[open]' : '.folded[open]:has([data-key=d])',
  );
  if (key !== 'a') focusForm(control.parentElement);
  else if (waiting) focusForm(waiting);
  else control.click();
}

function leave(form) {
  const card = form.closest('.card');
  // Edits stay on screen, since accepting takes them along.
  form.open = card !== null && form.contains(acceptFormOf(card)) && hasTyping(acceptFormOf(card));
  (card ?? form.querySelector('summary')).focus({ preventScroll: true });
}

function onKey(event) {
  const { key, target, ctrlKey, metaKey, altKey, repeat } = event;
  const form = target.closest('.folded[open]');
  if (key === 'Escape') turnKeysOn();
  if (form && key === 'Escape') leave(form);
  else if (form && key === 'Enter' && (ctrlKey || metaKey)) target.form?.requestSubmit();
  if (form || target.matches('input, textarea, select') || ctrlKey || metaKey || altKey || key.length > 1) return;
  if (keysAreOff() || !'jkaedu? '.includes(key)) return turnKeysOff();
  if (key === ' ') return;
  event.preventDefault();
  if (key === 'j' || key === 'k') step(key === 'j' ? 1 : -1);
  else if (key === '?') document.getElementById('keys').toggleAttribute('open');
  // Holding a key down must not decide a run of cards unread.
  else if (repeat) return;
  else if (key === 'u') undoLatest();
  else press(key);
}

function onClick({ target }) {
  const card = target.closest('.card');
  if (card && !card.matches('.saving')) highlight(card);
  if (target.closest('.decided summary')) card.style.minHeight = '';
  const form = target.closest('.folded > summary')?.parentElement;
  // Whoever opens a form and starts to type means its field.
  if (form) setTimeout(() => form.open && focusForm(form, { preventScroll: true }));
}

export function startReview() {
  const review = document.getElementById('review');
  document.getElementById('keys').hidden = false;
  highlight(nextUndecided(cards().find(({ id }) => `#${id}` === location.hash) ?? cards()[0]));
  watchPointer();
  document.addEventListener('keydown', onKey);
  document.addEventListener('pointerdown', turnKeysOn);
  review.addEventListener('click', onClick);
  review.addEventListener('focusin', ({ target }) => target.closest('.card') && highlight(target.closest('.card')));
  review.addEventListener('submit', (event) => {
    event.preventDefault();
    decide(event.target, event.submitter);
  });
  addEventListener('beforeunload', (event) => isSaving() && event.preventDefault());
}
