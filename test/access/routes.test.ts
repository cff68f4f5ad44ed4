import { beforeAll, expect, test } from 'vitest';
import { ROUTES } from '../../src/web/routes.ts';
import { rewrite } from '../support/mcp.ts';
import { startTracegate } from '../support/tracegate.ts';

const WHO = ['nobody', 'outsider', 'viewer', 'author', 'reviewer', 'admin', 'instance administrator'];

/** The least standing that each route needs, stated here apart from the routes themselves. The first match counts. */
const LEAST = [
  [/^\w+ \/(sign-in|sign-out|setup|invitation|reset|connection-error|company\/(sign-in|join|callback))/, 'nobody'],
  [/^\w+ \/(admin|projects)/, 'instance administrator'],
  [/^\w+ \/($|account|consent|company\/link)/, 'outsider'],
  [/\/members|\/new-action|\/actions\/:slug\/(edit|switch)|^post .*\/settings|\/uploads\//, 'admin'],
  [/\/briefs\/|\/runs\/|\/(run|brief)$/, 'author'],
  [/^post \/p\/|\/new-(item|link)|\/edit$|\/imports\//, 'reviewer'],
  [/^get \/p\//, 'viewer'],
];

let app;
let values;
beforeAll(async () => {
  app = await startTracegate();
  const { batchId } = await (await app.mcp()).propose([rewrite('DI-001', { title: 'Changed' })]);
  values = { key: 'demo', item: 'DI-001', slug: 'analyze-risks', batch: batchId };
});

async function actor(who) {
  if (who === 'nobody') return app.browser();
  if (who === 'instance administrator') return app.administrator();
  return who === 'outsider' ? app.member('admin', await app.project()) : app.member(who);
}

const GATE =
  /^\/sign-in\?next=|You are signed out|is not a member of a project "demo"|This needs a signed-in|Only an instance administrator/;

test.each(WHO)('every route admits or refuses %s as it should', async (who) => {
  const web = await actor(who);
  const outcomes = [];
  // Signing out comes last, so that the session lasts the whole walk.
  for (const { method, path } of ROUTES.toSorted(
    (a, b) => Number(a.path === '/sign-out') - Number(b.path === '/sign-out'),
  )) {
    const name = `${method} ${path}`;
    const response = await web[method](`${path.replace(/:(\w+)/g, (_match, key) => values[key] ?? '0')}?from-test`);
    const refused = GATE.test(response.headers.location ?? '') || GATE.test(response.words);
    const allowed = WHO.indexOf(who) >= WHO.indexOf(LEAST.find(([pattern]) => pattern.test(name))[1]);
    if (refused === allowed || response.status >= 500) outcomes.push(`${name}: ${response.status}`);
  }
  expect(outcomes).toEqual([]);
});

test('every form refuses a post from another site', async () => {
  const admin = await app.member('admin');
  for (const { path } of ROUTES.filter(({ method }) => method === 'post')) {
    const response = await admin.post(
      path.replace(/:(\w+)/g, (_match, key) => values[key] ?? '0'),
      {},
      { origin: 'https://elsewhere.example' },
    );
    expect([path, response.status, response.words]).toEqual([
      path,
      403,
      expect.stringContaining("not sent from Tracegate's own pages"),
    ]);
  }
});
