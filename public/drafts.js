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

function save(form) {
  // Fields that this form lacks are kept, for when a new item's type is switched back.
  const { fields } = read(keyOf(form));
  for (const base of basesIn(form)) delete fields[nameOf(base)];
  for (const base of typedIn(form)) {
    const values = controlsOf(base).flatMap((control) => (isBox(control) && !control.checked ? [] : control.value));
    fields[nameOf(base)] = { values, base: base.value };
  }
  if (Object.keys(fields).length === 0) return forget(form);
  try {
    sessionStorage.setItem(keyOf(form), JSON.stringify({ formId: form.elements._form.value, fields }));
  } catch {
    // The tab's storage is full, and an older copy would be restored in place of this one.
    forget(form);
  }
}

export const forget = (form) => sessionStorage.removeItem(keyOf(form));

function announce(form) {
  const note = Object.assign(document.createElement('p'), { className: 'callout info restored' });
  const discard = Object.assign(document.createElement('button'), { type: 'button', className: 'button quiet' });
  discard.dataset.discard = '';
  discard.textContent = 'Discard it';
  note.append('What you typed here is restored. It is not saved yet. ', discard);
  form.prepend(note);
  form.closest('details')?.setAttribute('open', '');
}

/** Puts drafts back into the forms under `root`. What a form holds already is newer, and stays. */
export function restoreDrafts(root) {
  for (const form of root.querySelectorAll('form[method=post]')) {
    const [{ fields }, typed] = [read(keyOf(form)), typedIn(form)];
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
    if (kept.some((base) => base.dataset.present)) announce(form);
    if (kept.length + typed.length > 0) save(form);
  }
}

function discard(form) {
  forget(form);
  // A refused form no longer knows its first values, so its page is opened again.
  if (basesIn(form).some((base) => base.dataset.typed)) return location.replace(location.pathname + location.search);
  form.reset();
  for (const base of basesIn(form)) base.value = base.dataset.present ?? base.value;
  form.querySelector('.restored')?.remove();
}

/** The server names the form that it took last in a cookie. */
function forgetSent() {
  const sent = /(?:^|; )tracegate\.sent=([\w-]+)/.exec(document.cookie)?.[1];
  for (const key of Object.keys(sessionStorage)) {
    if (sent && key.startsWith('draft ') && read(key).formId === sent) sessionStorage.removeItem(key);
  }
}

export function keepDrafts() {
  forgetSent();
  restoreDrafts(document);
  document.addEventListener('input', ({ target: { form } }) => form?.elements._form && save(form));
  document.addEventListener('submit', ({ target }) => target.action.endsWith('/sign-out') && sessionStorage.clear());
  document.addEventListener('click', ({ target }) => {
    const control = target.closest('[data-discard]');
    if (control) (control.href ? forget : discard)(control.closest('form'));
  });
}
