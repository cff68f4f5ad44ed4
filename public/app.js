// What every page gains from script. Every page also works without it.
import { keepDrafts } from './drafts.js';
import { startReview } from './review.js';

// A browser will not go back to the answer to a post. This makes it a plain address, which leads to the form's page.
if ('posted' in document.body.dataset) history.replaceState(null, '', location.href);
if (document.body.classList.contains('app')) keepDrafts();
if (document.getElementById('review')) startReview();

document.body.classList.add('scripted');

document.addEventListener('click', async (event) => {
  // The second click of a double click would close the form that the first has opened.
  if (event.detail > 1 && event.target.closest('summary')) event.preventDefault();
  const copy = event.target.closest('[data-copy]');
  if (!copy) return;
  const source = copy.previousElementSibling;
  source.select();
  await navigator.clipboard.writeText(source.value);
  copy.textContent = 'Copied';
});

// Once a choice has changed, the server would answer Apply with a new preview, so the button offers just that.
document.addEventListener('input', ({ target }) => {
  const apply = target.form?.elements.apply;
  if (apply) Object.assign(apply, { name: '', textContent: 'Update the preview first' });
});

const STILL_WORKING = 202;
const POLL_EVERY_MS = 1000;
const POLL_TIMEOUT_MS = 10_000;

/** Asks until the page has something new to say, and says so while the server does not answer. */
async function poll(output, usualText) {
  const signal = AbortSignal.timeout(POLL_TIMEOUT_MS);
  const response = await fetch(location.href, { method: 'HEAD', redirect: 'manual', signal }).catch(() => undefined);
  const answered = response && response.status < 500;
  if (answered && response.status !== STILL_WORKING) return location.replace(location.href);
  output.textContent = answered ? usualText : 'Tracegate is not answering. This page keeps asking.';
  setTimeout(poll, POLL_EVERY_MS, output, usualText);
}

for (const output of document.querySelectorAll('[data-poll]')) poll(output, output.textContent);

// A phone shows the navigation as a strip, which should open on the present section.
const section = document.querySelector('.sidebar [aria-current]');
if (section) section.parentElement.scrollLeft = section.offsetLeft - (innerWidth - section.offsetWidth) / 2;
