// Keeps what is typed into a form, in this tab, until the server has taken it. Each value is kept with the base that
// it was typed over, so that the server still sees when a restored draft overlaps someone else's change.

const BASE = '_was.';

const keyOf = (form) => `draft ${form.elements._as?.value} ${new URL(form.action).pathname}`;
const basesIn = (form) => [...form.querySelectorAll(`input[name^="${BASE}"]`)];
const nameOf = (base) => base.name.slice(BASE.length);
const controlsOf = (base) => [...base.form.elements].filter(({ name }) => name === nameOf(base));
const isBox = ({ type }) => type === 'checkbox' || type === 'radio';

function differs(control) {
  if (isBox(control)) return control.checked !== control.defaultChecked;
  if (control.options)
    return (
      control.selectedIndex !==
      Math.max(
        0,
        [...control.options].findIndex((each) => each.defaultSelected),
      )
    );
  return control.value !== control.defaultValue;
}

/** After a refusal, the server sends typed text back as a field's default, and marks it. */
const typedIn = (form) => basesIn(form).filter((base) => base.dataset.typed || controlsOf(base).some(differs));

export const hasTyping = (form) => typedIn(form).length > 0;

const read = (key) => JSON.parse(sessionStorage.getItem(key) ?? '{"fields": {}}');

const addressNow = () => location.pathname + location.search;

/** A lone menu holds nothing worth keeping, and a restored choice would read as the present state. */
const isLoneMenu = (form) => basesIn(form).length === 1 && controlsOf(basesIn(form)[0])[0]?.options;

function save(form, { sent = false } = {}) {
  if (isLoneMenu(form)) return;
  // Fields that this form lacks are kept, for when a new item's type is switched back.
  const { fields: earlier } = read(keyOf(form));
  const fields = { ...earlier };
  for (const base of basesIn(form)) delete fields[nameOf(base)];
  for (const base of typedIn(form)) {
    const values = controlsOf(base).flatMap((control) => (isBox(control) && !control.checked ? [] : control.value));
    // Only the page that shows a conflict may save over the other text, so the draft keeps its older base.
    fields[nameOf(base)] = { values, base: (base.dataset.typed && earlier[nameOf(base)]?.base) || base.value };
  }
  if (Object.keys(fields).length === 0) return forget(form);
  try {
    const draft = { formId: form.elements._form.value, sent, page: addressNow(), fields };
    sessionStorage.setItem(keyOf(form), JSON.stringify(draft));
  } catch {
    // The tab's storage is full, and an older copy would be restored in place of this one.
    forget(form);
  }
}

export const forget = (form) => sessionStorage.removeItem(keyOf(form));

const UNSAVED = 'What you typed here is restored. It is not saved yet. ';
const UNANSWERED =
  'What you typed here is restored. You sent it and left before the answer, so it may be saved. Sent again unchanged, it counts once. ';

function announce(form, text) {
  const note = Object.assign(document.createElement('p'), { className: 'callout info restored' });
  const discard = Object.assign(document.createElement('button'), { type: 'button', className: 'button quiet' });
  discard.dataset.discard = '';
  discard.textContent = 'Discard it';
  note.append(text, discard);
  form.prepend(note);
  form.closest('details')?.setAttribute('open', '');
}

/** Puts drafts back into the forms under `root`. What a form holds already is newer, and stays. */
export function restoreDrafts(root) {
  for (const form of root.querySelectorAll('form[method=post]')) {
    const [{ fields, sent, formId }, typed] = [read(keyOf(form)), typedIn(form)];
    const kept = basesIn(form).filter((base) => Object.hasOwn(fields, nameOf(base)) && !typed.includes(base));
    for (const base of kept) {
      const draft = fields[nameOf(base)];
      for (const control of controlsOf(base)) {
        if (isBox(control)) control.checked = draft.values.includes(control.value);
        else [control.value] = draft.values;
      }
      // Where the draft reads as the field does now, it has been saved, and nothing is left to restore.
      if (!controlsOf(base).some(differs)) continue;
      base.dataset.present = base.value;
      base.value = draft.base;
    }
    const restored = kept.some((base) => base.dataset.present);
    if (restored) announce(form, sent ? UNANSWERED : UNSAVED);
    if (restored && sent) form.elements._form.value = formId;
    if (kept.length + typed.length > 0) save(form, { sent: restored && sent });
  }
}

const draftKeys = () => Object.keys(sessionStorage).filter((key) => key.startsWith('draft '));

/** Shows once what was typed on this page into a form that is gone, such as that of a card decided meanwhile. */
function showStranded() {
  const forms = [...document.querySelectorAll('form[method=post]')];
  const ownKeys = draftKeys().filter((key) => key.startsWith(`draft ${forms[0]?.elements._as?.value} `));
  for (const key of ownKeys.filter((each) => !forms.some((form) => keyOf(form) === each && basesIn(form).length > 0))) {
    const { page, sent, fields } = read(key);
    if (page !== addressNow() || sent) continue;
    const lines = Object.values(fields).map(({ base, values }) => `${base.replace(/^\S+ /, '')}: ${values.join(', ')}`);
    const textContent = `What you typed was not saved, and its form is no longer here.\n${lines.join('\n')}`;
    const note = Object.assign(document.createElement('p'), { className: 'callout warn prose', textContent });
    document.getElementById('messages').after(note);
    sessionStorage.removeItem(key);
  }
}

function discard(form) {
  forget(form);
  // A refused form no longer knows its first values, so its page is opened again.
  if (basesIn(form).some((base) => base.dataset.typed)) return location.replace(addressNow());
  form.reset();
  for (const base of basesIn(form)) base.value = base.dataset.present ?? base.value;
  form.querySelector('.restored')?.remove();
}

/** The server names the form that it took last in a cookie. */
function forgetSent() {
  const sent = /(?:^|; )tracegate\.sent=([\w-]+)/.exec(document.cookie)?.[1];
  for (const key of draftKeys()) if (sent && read(key).formId === sent) sessionStorage.removeItem(key);
}

export function keepDrafts() {
  forgetSent();
  restoreDrafts(document);
  showStranded();
  document.addEventListener('input', ({ target: { form } }) => form?.elements._form && save(form));
  document.addEventListener('submit', ({ target: form, defaultPrevented }) => {
    if (form.action.endsWith('/sign-out')) sessionStorage.clear();
    else if (form.elements._form && !defaultPrevented) save(form, { sent: true });
  });
  document.addEventListener('click', ({ target }) => {
    const control = target.closest('[data-discard]');
    if (control) (control.href ? forget : discard)(control.closest('form'));
  });
}
