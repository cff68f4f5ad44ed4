// Every form in the route table is taken from its page and sent twice: both at once, as by a double click, and once
// more later, as by a reload. Each repeat must be answered like the first, and change nothing.
import { sql } from 'drizzle-orm';
import { TOTP } from 'otpauth';
import { expect, test, vi } from 'vitest';
import { TABLES } from '../../src/db/dump.ts';
import { ROUTES } from '../../src/web/routes.ts';
import { newItem } from '../support/mcp.ts';
import { startMessagesApi } from '../support/messages-api.ts';
import { oauthClient } from '../support/oauth.ts';
import { startProvider } from '../support/oidc.ts';
import { freePort } from '../support/processes.ts';
import { table } from '../support/trace.ts';
import { startTracegate, unique } from '../support/tracegate.ts';
import { enrol } from '../support/two-step.ts';
import { PASSWORD, ROOT } from '../support/web.ts';

const PORT = String(await freePort());
const api = await startMessagesApi();
const app = await startTracegate({ PORT, ...api.env, ...(await startProvider(PORT)) });
const mcp = await app.mcp();
const root = app.browser();

const filled = async (web, path, pattern, changes) => {
  const form = await web.open(path, pattern);
  return { web, send: () => form(changes) };
};
const asRoot = (path, pattern, changes) => () => filled(root, `/p/demo${path}`, pattern, changes);
const asMember = (path, pattern, changes) => async () => filled(await app.member('author'), path, pattern, changes);
const aboutMember = (path, pattern, changes) => async () => {
  const { email } = await app.member('viewer', await app.project());
  const { action, values } = await root.open(path, pattern);
  return { web: root, send: () => root.post(action, { ...values, email, ...changes }) };
};
const onBatch = (pattern, before) => async () => {
  const batch = await mcp.propose([newItem('a', 'user-need', unique('A need '))]);
  await before?.(batch);
  return filled(root, batch.reviewLink, pattern);
};
const onMembers =
  (pattern, changes, prepare = (key) => app.member('viewer', key)) =>
  async () => {
    const key = await app.project();
    await prepare(key);
    return filled(root, `/p/${key}/members`, pattern, changes);
  };
const invitation = (project = 'demo') =>
  app.command('user invite', { email: `${unique('new')}@example.com`, project, role: 'viewer' });
const uploading = (path, name, content) => async () => {
  const text = await content();
  return { web: root, send: () => root.upload(`/p/demo${path}`, name, text) };
};
const template = async (name) =>
  (await root.get('/p/demo/settings/template')).text.replace('name: Design output', `name: ${name}`);
const uploaded = async (...file) => (await (await uploading(...file)()).send()).headers.location;

/** For each address, how to get its form ready. They run in this order. */
const FORMS = {
  '/setup/:secret': () => filled(root, app.setupLink, /setup/, { ...ROOT, password: PASSWORD }),
  '/sign-in': async () => filled(app.browser(), '/sign-in', /^\/sign-in/, { email: ROOT.email, password: PASSWORD }),
  '/sign-in/code': async () => {
    const [person, web] = [await app.member('viewer'), app.browser()];
    const { nextCode } = await enrol(person);
    return filled(web, await web.submit('/sign-in', { email: person.email, password: PASSWORD }), /code$/, {
      code: nextCode(),
    });
  },
  '/sign-out': asMember('/', /sign-out/),
  '/invitation/:secret': async () =>
    filled(app.browser(), await invitation(), /invitation/, { name: 'New', password: PASSWORD }),
  '/reset/:secret': async () =>
    filled(app.browser(), await app.command('user reset', await app.member('viewer')), /reset/, { password: PASSWORD }),
  '/company/sign-in': () => filled(app.browser(), '/sign-in', /company/),
  '/company/join': async () => filled(app.browser(), await invitation(), /company/),
  '/company/link': asMember('/account', /company\/link/),
  '/consent': async () => {
    const [person, client] = [await app.member('author'), await oauthClient(app.url)];
    return filled(person, (await person.get(client.authorizeUrl())).headers.location, /consent/, { decision: 'allow' });
  },
  '/account/tokens': asMember('/account', /tokens$/, { name: 'Nightly' }),
  '/account/revoke': async () => {
    const person = await app.member('author');
    await app.token('demo', { user: person.email });
    return filled(person, '/account', /revoke$/);
  },
  '/account/password': asMember('/account', /password$/, { current: PASSWORD, password: 'a fresh password' }),
  '/account/two-step': asMember('/account/two-step', /two-step$/, { password: PASSWORD }),
  '/account/two-step/confirm': async () => {
    const person = await app.member('viewer');
    const secret = await person.secretFrom('/account/two-step', { password: PASSWORD });
    return filled(person, '/account/two-step/confirm', /confirm$/, { code: new TOTP({ secret }).generate() });
  },
  '/account/two-step/off': async () => {
    const person = await app.member('viewer');
    await enrol(person);
    return filled(person, '/account/two-step', /off$/, { password: PASSWORD });
  },
  '/admin/reset': aboutMember('/admin', /reset$/),
  '/admin/standing': aboutMember('/admin', /Yes, deactivate/),
  '/projects': () => filled(root, '/', /projects$/, { name: 'New', key: 'new' }),
  '/p/:key/changes/:batch/:card/accept': onBatch(/0\/accept/),
  '/p/:key/changes/:batch/:card/dismiss': onBatch(/0\/dismiss/),
  '/p/:key/changes/:batch/:card/reopen': onBatch(/0\/reopen/, (batch) => root.dismiss(batch, 0)),
  '/p/:key/changes/:batch/:card/undo': onBatch(/0\/undo/, (batch) => root.accept(batch, 0)),
  '/p/:key/history': asRoot('/history', /Create the baseline/, { name: 'Once' }),
  '/p/:key/history/changes/:change/undo': async () =>
    filled(root, `/p/${await app.project(table({ type: 'risk', title: 'Undone' }))}/history/changes/2`, /undo$/),
  '/p/:key/new-item': asRoot('/new-item', /new-item/, { title: 'Once' }),
  '/p/:key/items/:item/edit': asRoot('/items/DI-001/edit', /edit$/, { title: 'Once' }),
  '/p/:key/items/:item/archive': asRoot('/items/DI-017', /archive$/),
  '/p/:key/items/:item/new-link': asRoot('/items/DI-018/new-link?q=DI-001', /DI-018 derives from/, {
    link: 'DI-018 derives-from DI-001',
  }),
  '/p/:key/items/:item/cover/:field': asRoot('/items/DI-001', /cover/, { reason: 'It does' }),
  '/p/:key/items/:item/links/:link/clear': asRoot('/items/VE-005', /clear$/, { reason: 'It holds' }),
  '/p/:key/items/:item/links/:link/remove': asRoot('/items/VE-005', /remove$/),
  '/p/:key/items/:item/run': asRoot('/items/DI-014', /run$/),
  '/p/:key/items/:item/brief': asRoot('/items/DI-014', /brief$/),
  '/p/:key/briefs/:brief': async () =>
    filled(root, await root.submit('/p/demo/items/DI-014/brief', { slug: 'analyze-risks' }), /briefs/, {
      answer: '{"summary": "None."}',
    }),
  '/p/:key/actions/:slug/switch': asRoot('/actions/trace-to-needs', /switch$/),
  '/p/:key/actions/:slug/edit': asRoot('/actions/analyze-risks/edit', /edit$/, { name: 'Once' }),
  '/p/:key/new-action': asRoot('/new-action?from=analyze-risks', /new-action/),
  '/p/:key/settings/context': asRoot('/settings', /context$/, { users: 'Nurses' }),
  '/p/:key/settings/matrix': asRoot('/settings', /matrix$/, { 'acceptable.serious.remote': [] }),
  '/p/:key/settings/upload': uploading('/settings/upload', 't.yaml', () => template('Deliverable')),
  '/p/:key/settings/template/uploads/:upload': async () =>
    filled(root, await uploaded('/settings/upload', 't.yaml', () => template('Result')), /Apply/),
  '/p/:key/settings/template/default': async () => {
    const form = await root.open('/p/demo/settings/template/default', /Apply/);
    const tick = Object.keys(form.values)
      .find((name) => name.startsWith('_was.'))
      .slice('_was.'.length);
    return { web: root, send: () => form({ [tick]: 'yes' }) };
  },
  '/p/:key/members/invite': onMembers(/invite$/, { email: 'once@example.com' }),
  '/p/:key/members/withdraw': onMembers(/withdraw$/, {}, invitation),
  '/p/:key/members/revoke': onMembers(/revoke$/, {}, app.token),
  '/p/:key/members/:id/role': onMembers(/role$/, { role: 'author' }),
  '/p/:key/members/:id/remove': onMembers(/remove$/),
  '/p/:key/imports': uploading('/imports', 'a.csv', () => table({ type: 'risk', title: 'Uploaded' })),
  '/p/:key/imports/:upload': async () =>
    filled(root, await uploaded('/imports', 'b.csv', () => table({ type: 'risk', title: 'Imported' })), /Apply/, {
      apply: 'yes',
    }),
};

const POSTS = ROUTES.filter(({ method }) => method === 'post');

/** Everything stored, apart from the counting of attempts and when an upload, a run or a token was last wanted. */
async function stored() {
  await vi.waitFor(
    async () => expect(await app.db.rows(sql`select from runs where outcome is null`)).toEqual([]),
    20_000,
  );
  const rowsOf = (name) =>
    app.db.rows(
      sql`select (to_jsonb(t) - 'created_at' - 'wanted_until' - 'last_used_at')::text as row from ${sql.identifier(name)} t order by 1`,
    );
  return Promise.all(TABLES.filter((name) => name !== 'rate_limits').map(rowsOf));
}

/** An import streams its progress, and says where to go at the end of that. */
const destinationOf = ({ headers, text }) => headers.location ?? /url=([^"]*)/.exec(text)?.[1].replaceAll('&amp;', '&');
const cookiesOf = ({ headers }) =>
  (headers['set-cookie'] ?? []).map((cookie) => cookie.split(';')[0]).filter((pair) => !pair.includes('.sent='));

test('every form in the route table is tried here', () => {
  expect(Object.keys(FORMS).sort()).toEqual(POSTS.map(({ path }) => path).sort());
});

test.each(Object.keys(FORMS))('%s is acted on once', async (path) => {
  const { send } = await FORMS[path]();
  const handle = vi.spyOn(
    POSTS.find((route) => route.path === path),
    'handle',
  );
  const [first, second] = await Promise.all([send(), send()]);
  const afterTwo = await stored();
  const third = await send();

  expect(destinationOf(first), first.words).toBeTruthy();
  expect([second, third].map(destinationOf)).toEqual([first, first].map(destinationOf));
  expect(cookiesOf(second)).toEqual(cookiesOf(first));
  expect(await stored()).toEqual(afterTwo);
  // A file is not part of a form's id. It is stored by its content, so that it lands in one place however often it comes.
  expect(handle).toHaveBeenCalledTimes(/(imports|upload)$/.test(path.replace(/:upload$/, '')) ? 3 : 1);
  handle.mockRestore();
});

test('an address that only takes a post leads to a page when it is opened, and keeps its paging', async () => {
  const { batchId } = await mcp.propose([newItem('a', 'user-need', 'Another need.')]);
  const values = { key: 'demo', item: 'DI-001', slug: 'analyze-risks', batch: batchId, change: '1' };
  const pages = ROUTES.filter(({ method }) => method === 'get').map(({ path }) => path);
  for (const { path } of POSTS.filter((route) => !pages.includes(route.path))) {
    const { location } = (await root.get(`${path.replace(/:(\w+)/g, (_match, name) => values[name] ?? '0')}?page=2`))
      .headers;
    expect([path, location?.endsWith('?page=2'), (await root.get(location)).status]).toEqual([path, true, 200]);
  }
});

test('a secret that waits for a repeat cannot be read in the database', async () => {
  const person = await app.member('author');
  const response = await (await person.open('/account', /tokens$/))({ name: 'Secret' });
  const sealed = cookiesOf(response)[0].split('=')[1];
  const token = /tg_[\w-]+/.exec((await person.get('/account')).text)[0];
  const everything = JSON.stringify(await stored());
  expect([
    everything.includes(token),
    everything.includes(sealed),
    (await person.get('/account')).text.includes(token),
  ]).toEqual([false, false, false]);
});
