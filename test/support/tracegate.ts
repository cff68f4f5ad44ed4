import { PassThrough, Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { afterAll } from 'vitest';
import { COMMANDS } from '../../src/cli/commands.ts';
import { readSettings } from '../../src/config.ts';
import { startServer } from '../../src/start.ts';
import { emptyDatabase } from './databases.ts';
import { connect } from './mcp.ts';
import { PASSWORD, ROOT, visitor } from './web.ts';

const running = new Set();
afterAll(() => Promise.all([...running].map((stop) => stop())));

let serial = 0;
export const unique = (stem) => `${stem}${++serial}`;

/** A real server in this process, on a database of its own. It stops when the test file ends. */
export async function startTracegate(settings = {}, { demo = true } = {}) {
  const database = settings.DATABASE_URL || settings.TRACEGATE_DATA_DIR ? {} : await emptyDatabase();
  const env = { PORT: '0', TRACEGATE_RATE_LIMIT: '1000000', ...database, ...settings };
  const logged = [];
  function write(line) {
    logged.push(line);
    if (JSON.parse(line).error) console.error(line);
  }
  const server = await startServer(readSettings(env), { demo, logTo: { write } });
  running.add(server.stop);
  const { services } = server;
  const url = `http://localhost:${server.port}`;

  /** Runs a command as the command line would, without the cost of a process. */
  async function command(name, args, input = '', { wantsFile = false } = {}) {
    const lines = [];
    const output = new PassThrough();
    const written = buffer(output);
    const terminal = {
      print: (text) => lines.push(text),
      note() {},
      input: Readable.from([Buffer.from(input)]),
      output,
    };
    await COMMANDS.find((each) => each.name === name).run(args, services, terminal);
    output.end();
    return lines.length && !wantsFile ? lines.join('\n') : written;
  }

  const token = (project = 'demo', more = {}) =>
    command('token create', { project, scopes: 'read,generate', name: 'Test token', expires: '1d', ...more });
  const browser = () => visitor(url, services.publicUrl);

  return {
    ...server,
    env,
    url,
    logged,
    db: services.db,
    command,
    token,
    browser,
    mcp: async (project = 'demo', version = '2.x') => connect(url, await token(project), version),
    importing: async (project, content, options = {}) =>
      JSON.parse(await command('import', { file: 'table.csv', project, json: true, ...options }, content)),

    async project(items, links) {
      const key = unique('p');
      await command('project create', { key });
      for (const table of [items, links].filter(Boolean)) await this.importing(key, table);
      return key;
    },

    /** Someone who has accepted an invitation and is signed in. */
    async member(role, project = 'demo') {
      const name = unique(role);
      const email = `${name}@example.com`;
      const web = browser();
      await web.submit(await command('user invite', { email, project, role }), { name, password: PASSWORD });
      return { ...web, name, email };
    },

    async administrator() {
      const web = browser();
      await web.setUp(server);
      return { ...web, ...ROOT };
    },
  };
}

export const csv = (rows) =>
  rows.map((cells) => cells.map((cell) => `"${String(cell).replaceAll('"', '""')}"`).join(',')).join('\n');
export const itemTable = (...rows) => csv([['number', 'type', 'title', 'description'], ...rows]);
export const linkTable = (...rows) => csv([['from', 'linkType', 'to'], ...rows]);
