// Keys, in-place decisions and copy buttons. Every page also works without this script.

const review = document.getElementById('review');
const cards = () => [...document.querySelectorAll('.card')];
const currentCard = () => document.querySelector('.card.current');

function select(card, { focus = true } = {}) {
  if (!card) return;
  currentCard()?.classList.remove('current');
  card.classList.add('current');
  if (!focus) return;
  card.focus({ preventScroll: true });
  card.scrollIntoView({ block: 'nearest' });
}

/** The first undecided card from `id` on, going round to the start. */
function nextPending(id) {
  const all = cards();
  const start = Math.max(
    0,
    all.findIndex((card) => card.id === id),
  );
  return [...all.slice(start), ...all].find((card) => card.classList.contains('pending')) ?? all[start];
}

/** Takes over the new state of the page, but leaves alone any other card that has a form open. */
function adopt(page, postedId) {
  document.getElementById('messages').replaceChildren(...page.getElementById('messages').childNodes);
  for (const part of document.querySelectorAll('.card, #review-bar')) {
    const fresh = page.getElementById(part.id);
    const typing = part.id !== postedId && part.querySelector('.folded[open]') && fresh?.classList.contains('pending');
    if (fresh && !typing) part.replaceWith(fresh);
  }
  select(nextPending(postedId));
}

/** Keys pressed while a decision is on its way wait for it, so that each lands on the card it was meant for. */
let deciding;
const waitingKeys = [];

async function decide(form, submitter) {
  const postedId = form.closest('.card, #review-bar').id;
  const body = new URLSearchParams(new FormData(form, submitter));
  review.setAttribute('aria-busy', 'true');
  try {
    const response = await fetch(form.action, { method: 'POST', body });
    adopt(new DOMParser().parseFromString(await response.text(), 'text/html'), postedId);
    if (!response.ok) waitingKeys.length = 0;
  } catch {
    waitingKeys.length = 0;
    const message = Object.assign(document.createElement('p'), { className: 'callout bad', role: 'alert' });
    message.textContent = 'Tracegate did not answer. Reload the page to see whether the decision was saved.';
    document.getElementById('messages').replaceChildren(message);
  }
  review.removeAttribute('aria-busy');
  deciding = undefined;
  while (waitingKeys.length && !deciding) press(waitingKeys.shift());
}

function press(key) {
  const card = currentCard();
  if (key === '?') document.getElementById('keys').toggleAttribute('open');
  else if (key === 'j' || key === 'k') select(cards()[cards().indexOf(card) + (key === 'j' ? 1 : -1)]);
  else {
    const control = card?.querySelector(`[data-key="${key}"]`);
    control?.click();
    control?.closest('details[open]')?.querySelector('input:not([type=hidden]), textarea')?.focus();
  }
}

function onKey(event) {
  const { key, target } = event;
  const folded = target.closest('.folded[open]');
  if (folded && key === 'Escape') {
    folded.open = false;
    select(currentCard());
  } else if (folded && key === 'Enter' && (event.ctrlKey || event.metaKey)) target.form?.requestSubmit();
  if (event.ctrlKey || event.metaKey || event.altKey || !/^[jkaed?]$/.test(key)) return;
  // Holding a key down must not decide a run of cards unread.
  if ((event.repeat && !'jk'.includes(key)) || (!deciding && target.matches('input, textarea, select'))) return;
  event.preventDefault();
  if (deciding) waitingKeys.push(key);
  else press(key);
}

if (review) {
  document.getElementById('keys').hidden = false;
  document.body.classList.add('has-keys');
  select(nextPending(location.hash.slice(1)), { focus: false });
  document.addEventListener('keydown', onKey);
  for (const type of ['focusin', 'click'])
    review.addEventListener(type, ({ target }) => select(target.closest('.card'), { focus: false }));
  review.addEventListener('submit', (event) => {
    event.preventDefault();
    deciding ??= decide(event.target, event.submitter);
  });
}

for (const button of document.querySelectorAll('[data-copy]')) {
  button.hidden = false;
  button.addEventListener('click', async () => {
    const source = button.previousElementSibling;
    source.select();
    await navigator.clipboard.writeText(source.value);
    button.textContent = 'Copied';
  });
}

// A phone shows the navigation as a strip, which should open on the present section.
document.querySelector('.sidebar [aria-current]')?.scrollIntoView({ block: 'nearest', inline: 'center' });
