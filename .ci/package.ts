// Installs the package outside the checkout, and does the main job with the installed command.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { connect, newItem, newLink } from '../test/support/mcp.ts';
import { launch, serveProcess } from '../test/support/processes.ts';
import { visitor } from '../test/support/web.ts';

const [source, folder] = process.argv.slice(2);
execFileSync('npm', ['install', '--no-fund', '--no-audit', '--prefix', folder, source], { stdio: 'inherit' });

const env = { TRACEGATE_DATA_DIR: join(folder, 'data') };
const installed = { program: [join(folder, 'node_modules/.bin/tracegate')] };
const server = await serveProcess(env, installed);
try {
  const reviewer = visitor(server.url);
  await reviewer.setUp(server);
  const token = await launch(['token', 'create', '--project', 'demo', '--scopes', 'read,generate'], env, installed)
    .ended;
  const mcp = await connect(server.url, token.stdout.trim());
  const batch = await mcp.answer('derive-design-input', 'UN-003', [
    newItem('a', 'design-input', 'The pump shall show that it was installed from a package.'),
    newLink('a', 'derives-from', 'UN-003'),
  ]);
  await reviewer.accept(batch, [0, 1]);
  assert.deepEqual(await mcp.statuses(batch), ['accepted', 'accepted']);
  assert.equal((await mcp.call('search_items', { query: 'installed package' })).items[0].type, 'design-input');
  console.log(`The package from ${source} does the main job.`);
} finally {
  await server.stop();
}
