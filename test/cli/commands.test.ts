import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { embeddedDatabase, emptyDatabase, onPostgres, scratchDir, scratchFile } from '../support/databases.ts';
import { connect } from '../support/mcp.ts';
import { cli, serveProcess } from '../support/processes.ts';
import { itemTable, linkTable } from '../support/tracegate.ts';
import { PASSWORD, visitor } from '../support/web.ts';

const items = () =>
  scratchFile(
    'items.csv',
    itemTable(['N-1', 'user-need', 'Breathe', ''], ['R-1', 'design-input', '', 'It shall ventilate.']),
  );

describe('a server on a new database', () => {
  let env;
  let server;
  beforeAll(async () => {
    env = onPostgres ? await emptyDatabase() : { TRACEGATE_DATA_DIR: join(scratchDir(), 'new') };
    server = await serveProcess(env);
  });
  afterAll(() => server.stop());

  test('prints its MCP URL, and takes commands while it runs', async () => {
    expect(server.output.stdout).toContain(`MCP URL: ${server.url}/mcp`);
    await cli(env, 'project', 'create', 'vent', '--name', 'Ventilator');
    const imported = await cli(env, 'import', items(), '--project', 'vent', '--json');
    expect(JSON.parse(imported.stdout)).toEqual({
      items: { created: 2, updated: 0, unchanged: 0 },
      links: { created: 0, unchanged: 0 },
      warnings: [],
    });
    await cli(env, 'import', scratchFile('links.csv', linkTable(['R-1', 'derives-from', 'N-1'])), '--project', 'vent');
    const { stdout } = await cli(env, 'token', 'create', '--project', 'vent', '--scopes', 'read');
    expect(stdout).toMatch(/^tg_\S+\n$/);
    expect((await (await connect(server.url, stdout.trim())).call('get_item', { item: 'N-1' })).linkCount).toBe(1);
  });

  test.each([
    [['token', 'create', '--project', 'nope', '--scopes', 'read'], 'The projects are: demo'],
    [['token', 'create', '--project', 'demo', '--scopes', 'write'], 'must be read or generate'],
    [['project', 'create', 'demo'], 'already exists'],
    [['import', 'absent.csv', '--project', 'demo'], 'no such file'],
  ])('%j fails on stderr with the cause', async (args, cause) => {
    expect(await cli(env, ...args)).toMatchObject({ code: 1, stdout: '', stderr: expect.stringContaining(cause) });
  });

  test.skipIf(onPostgres)("takes commands only with a secret that the directory's owner alone can read", async () => {
    const file = join(env.TRACEGATE_DATA_DIR, 'private', 'control.json');
    expect(statSync(file).mode & 0o777).toBe(0o600);
    const { port } = JSON.parse(readFileSync(file, 'utf8'));
    expect(
      (await fetch(`http://127.0.0.1:${port}`, { method: 'POST', headers: { authorization: 'guess' } })).status,
    ).toBe(401);
  });

  test.skipIf(onPostgres)('refuses a second server on its directory', async () => {
    expect(await cli({ ...env, PORT: '0' }, 'serve')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('Another Tracegate server'),
    });
  });

  test('prints a set-up link that works once, and never again after that', async () => {
    const link = server.setupLink;
    const form = { name: 'First', email: 'first@example.com', password: PASSWORD };
    await visitor(server.url).submit(link, form);
    expect((await visitor(server.url).post(link, { ...form, email: 'second@example.com' })).status).toBe(410);
    expect((await server.stop()).code).toBe(0);
    server = await serveProcess(env);
    expect(server.output.stdout).not.toContain('/setup/');
  });
});

test('commands work with no server, even at the same time, and --no-demo adds nothing', async () => {
  const env = onPostgres ? await emptyDatabase() : embeddedDatabase();
  await (await serveProcess(env, { args: ['--no-demo'] })).stop();
  const results = await Promise.all(['a', 'b'].map((key) => cli(env, 'project', 'create', key)));
  expect(results.map(({ code }) => code)).toEqual([0, 0]);
  expect((await cli(env, 'project', 'list')).stdout).toBe('a\ta\nb\tb\n');
});
