// A command whose output the server relays, with a reader that cannot keep up.
import { randomBytes } from 'node:crypto';
import { Readable, Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { expect, test } from 'vitest';
import { COMMANDS } from '../../src/cli/commands.ts';
import { readSettings } from '../../src/config.ts';
import { claimStorage, runRemotely } from '../../src/server/control-channel.ts';
import { embeddedDatabase, scratchFile } from '../support/databases.ts';
import { launch, mustRun } from '../support/processes.ts';
import { startTracegate } from '../support/tracegate.ts';
import { until } from './support.ts';

const app = await startTracegate(embeddedDatabase());

test('a command is not done until all that it wrote has been sent', async () => {
  const [chunk, count] = [randomBytes(1_000_000), 20];
  COMMANDS.push({
    name: 'flood',
    async run(_args, _installation, { output }) {
      for (let n = 0; n < count; n++) output.write(chunk);
    },
  });
  let received = 0;
  const output = new Writable({
    write(bytes, _encoding, done) {
      received += bytes.length;
      done();
    },
  });
  const { channel } = await claimStorage(readSettings(app.env));
  await runRemotely(channel, 'flood', {}, { input: Readable.from([]), output });
  expect(received).toBe(count * chunk.length);
});

test('a command that is suspended while it holds the database is given up on, and calls go on', async () => {
  let holding = false;
  const endless = async function* () {
    for (;;) yield randomBytes(100_000);
  };
  const backup = COMMANDS.find((command) => command.name === 'backup');
  backup.run = (_args, { db }, { output }) =>
    db.snapshot(() => {
      holding = true;
      return pipeline(endless(), output, { end: false });
    });
  const { child, ended } = launch(['backup', scratchFile('backup', '')], app.env);
  await until(() => expect(holding).toBe(true));
  child.kill('SIGSTOP');
  expect(await mustRun(app.env, 'project', 'list')).toContain('demo');
  child.kill('SIGCONT');
  expect(await ended).toMatchObject({ code: 1, stderr: expect.stringContaining('the server gave up') });
});
