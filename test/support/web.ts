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

  const decide = (verb) => (batch, position, form) =>
    post(`${new URL(batch.reviewLink).pathname}/all/${verb}`, { position, ...form });
  return {
    cookies,
    get,
    post,
    upload,
    submit,
    setUp: ({ setupLink }) => submit(setupLink, { ...ROOT, password: PASSWORD }),
    accept: decide('accept'),
    dismiss: decide('dismiss'),
    reopen: decide('reopen'),
    edit: decide('edit'),
  };
}
