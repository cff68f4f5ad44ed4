import { parseHTML } from 'linkedom';
import supertest from 'supertest';

export const PASSWORD = 'correct horse battery';

/** The first administrator, whom `setUp` creates through a server's set-up link. */
export const ROOT = { name: 'Root', email: 'root@example.com' };

const ENTITIES = { '&lt;': '<', '&quot;': '"', '&amp;': '&' };

/** What a page says, without its markup. */
export const textOf = (html) =>
  html
    .replace(/<\/(?:p|dt|dd|td|li|h\d)>/g, ' ')
    .replace(/<[^>]+>/g, '')
    .replace(/&(?:lt|quot|amp);/g, (entity) => ENTITIES[entity]);

/** What a browser would send for a form as it stands. */
function valuesOf(form) {
  const values = {};
  for (const control of form.querySelectorAll('input[name], textarea, select')) {
    if (/checkbox|radio/.test(control.getAttribute('type')) && !control.hasAttribute('checked')) continue;
    const option = control.querySelector('option[selected]') ?? control.querySelector('option');
    const value =
      control.localName === 'textarea'
        ? textOf(control.textContent)
        : ((option ?? control).getAttribute('value') ?? '');
    const name = control.getAttribute('name');
    values[name] = [...(values[name] ?? []), value];
  }
  return values;
}

/** The forms that a page posts, each with its address and its values. */
export const formsIn = ({ text }) =>
  [...parseHTML(text).document.querySelectorAll('form[method=post]')].map((form) => ({
    action: form.getAttribute('action'),
    values: valuesOf(form),
    words: form.textContent,
  }));

/** A browser without script: it keeps cookies and posts forms from the site's own origin. */
export function visitor(url, origin = url) {
  const cookies = new Map();
  const local = (path) => path.replace(origin, '');

  async function send(request) {
    const response = await request.set('cookie', [...cookies.values()].join('; '));
    for (const cookie of response.headers['set-cookie'] ?? []) {
      const [pair] = cookie.split(';');
      const [name, value] = pair.split('=');
      if (value) cookies.set(name, pair);
      else cookies.delete(name);
    }
    return Object.assign(response, { words: textOf(response.text ?? '') });
  }

  const encoded = (form) =>
    String(
      new URLSearchParams(
        Object.entries(form).flatMap(([name, values]) => [values].flat().map((value) => [name, value])),
      ),
    );
  const get = (path) => send(supertest(url).get(local(path)));
  const post = (path, form = {}, headers = { origin }) =>
    send(supertest(url).post(local(path)).set(headers).type('form').send(encoded(form)));
  const upload = (path, name, content) =>
    send(supertest(url).post(path).set({ origin }).attach('file', Buffer.from(content), name));

  /** Posts a form that must succeed. */
  async function submit(path, form) {
    const response = await post(path, form);
    if (response.status !== 303)
      throw new Error(`${path} answered ${response.status}: ${/role="alert">([^<]*)/.exec(response.text)?.[1]}`);
    return response.headers.location;
  }

  /** A page's first form whose address or words match, and a function that sends it with some values changed. */
  function formIn(page, pattern) {
    const form = formsIn(page).find(({ action, words }) => pattern.test(action) || pattern.test(words));
    if (!form) throw new Error(`No form matches ${pattern} in: ${page.words.slice(0, 400)}`);
    return Object.assign((changes = {}) => post(form.action, { ...form.values, ...changes }), form);
  }
  const open = async (path, pattern) => formIn(await get(path), pattern);

  /** Posts a form, and returns what the next page offers for copying. */
  const secretFrom = async (path, form) => /<textarea[^>]*>([^<]*)/.exec((await get(await submit(path, form))).text)[1];

  async function previewTemplate(key, text) {
    const response = await upload(`/p/${key}/settings/upload`, 'template.yaml', text);
    return response.headers.location ? get(response.headers.location) : response;
  }

  const decide = (verb) => (batch, position, form) =>
    post(`${new URL(batch.reviewLink).pathname}/all/${verb}`, { position, ...form });
  return {
    cookies,
    get,
    post,
    upload,
    submit,
    formIn,
    open,
    secretFrom,
    previewTemplate,
    applyTemplate: async (key, text) => formIn(await previewTemplate(key, text), /Apply/)(),
    setUp: ({ setupLink }) => submit(setupLink, { ...ROOT, password: PASSWORD }),
    accept: decide('accept'),
    dismiss: decide('dismiss'),
    reopen: decide('reopen'),
    edit(batch, positions, changes) {
      const prefix = `p${[positions].flat()[0]}.`;
      return this.accept(
        batch,
        positions,
        Object.fromEntries(Object.entries(changes).map(([name, value]) => [prefix + name, value])),
      );
    },
  };
}
