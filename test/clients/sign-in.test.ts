import { beforeAll, expect, test, vi } from 'vitest';
import { startTracegate } from '../support/tracegate.ts';
import { PASSWORD } from '../support/web.ts';
import { setUp } from './support/chat.ts';
import { claudeCode } from './support/claude-code.ts';
import { codex } from './support/codex.ts';

let app;
beforeAll(async () => {
  app = await startTracegate();
});

/** The address that a client prints for the browser. A terminal's escape codes may follow it. */
const addressFrom = (running) =>
  vi.waitFor(
    () => {
      const [address] = /http:\S+?\/oauth2\/authorize\?[!-~]+(?=[^!-~])/.exec(running.output) ?? [];
      if (!address) throw new Error(`No address to sign in at: ${running.output}`);
      return address;
    },
    { timeout: 60_000 },
  );

/** Does what a person does in a new browser, and returns the client's address that it ends at. */
async function signInAndAllow(address, { email }) {
  const browser = app.browser();
  const follow = async (response) => {
    const { location } = response.headers;
    return location ? follow(await browser.get(location)) : response;
  };
  const signInPage = await follow(await browser.get(address));
  const consentPage = await follow(await browser.formIn(signInPage, /sign-in/)({ email, password: PASSWORD }));
  return (await browser.formIn(consentPage, /Allow/)({ decision: 'allow' })).headers.location;
}

// Gemini CLI is missing because it waits for a key press before it signs in, and these clients have no input.
test.each([claudeCode, codex])('$name signs in with no route out, and proposes as that person', async (client) => {
  const author = await app.member('author');
  const program = await setUp(client, app);
  const signingIn = program.signIn();
  const callback = await signInAndAllow(await addressFrom(signingIn), author);
  await Promise.all([fetch(callback), signingIn.ended]);

  const chat = await program.chat();
  const result = await chat.call('propose_item_actions', { descriptors: [], summary: `From ${client.name}.` });
  const { batches } = await (await app.mcp()).call('list_proposal_batches');
  expect(batches[0]).toMatchObject({ summary: `From ${client.name}.`, askedBy: expect.stringContaining(author.name) });
  expect(result).toContain(batches[0].reviewLink);
});
