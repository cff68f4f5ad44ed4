import { desc } from 'drizzle-orm';
import { beforeAll, describe, expect, test } from 'vitest';
import { briefs } from '../../src/db/schema/proposals.ts';
import { startTracegate } from '../support/tracegate.ts';
import { setUp } from './support/chat.ts';
import { CLIENTS } from './support/clients.ts';
import { codex, printing } from './support/codex.ts';
import { fullProject, LARGEST_BRIEF, TEXTS } from './support/full-projects.ts';

let app;
beforeAll(async () => {
  app = await startTracegate();
});

const lastBriefSent = async () =>
  (await app.db.orm.select().from(briefs).orderBy(desc(briefs.createdAt)).limit(1))[0].text;

/** A client passes on the result's text, or its JSON. A difference of two briefs would be too long to read. */
function expectWhole(seen, brief) {
  const whole = seen.includes(brief) || seen.includes(JSON.stringify(brief));
  expect(whole, `The brief has ${brief.length} characters. The model got ${seen.length}: ${seen.slice(0, 300)}`).toBe(
    true,
  );
}

describe.each(Object.keys(TEXTS))('the largest brief in %s', (kind) => {
  let token;
  beforeAll(async () => {
    token = await app.token(await fullProject(app, TEXTS[kind]));
  });

  test.each(CLIENTS)('reaches the model of $name whole', async (client) => {
    const chat = await (await setUp(client, app, token)).chat();
    const seen = await chat.call('get_ai_action_brief', LARGEST_BRIEF);
    const brief = await lastBriefSent();
    expect(brief).toContain('more items that rank lower as candidates');
    expectWhole(seen, brief);
    expect(Buffer.byteLength(JSON.stringify(brief))).toBeGreaterThan(31_000);
  });

  test('is cut when a Codex script prints both its forms, and says how to get one that fits', async () => {
    const chat = await (await setUp(codex, app, token)).chat();
    const cut = await chat.use(...printing('get_ai_action_brief', LARGEST_BRIEF));
    expect(cut).toMatch(/\d+ tokens truncated/);
    const advice = /cut or truncated any part.+? again with `maxCharacters` (\d+)/.exec(cut);
    expect(advice).not.toBeNull();

    const seen = await chat.use(
      ...printing('get_ai_action_brief', { ...LARGEST_BRIEF, maxCharacters: Number(advice[1]) }),
    );
    expectWhole(seen, await lastBriefSent());
    expect(seen).not.toMatch(/\d+ tokens truncated/);
  });
});
