import { geminiApi } from './gemini-api.ts';
import { installed, sandbox } from './sandbox.ts';

const PREFIX = 'mcp_tracegate_';

const SETTINGS = {
  security: { auth: { selectedType: 'gemini-api-key' } },
  privacy: { usageStatisticsEnabled: false },
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
};

export const geminiCli = {
  name: 'Gemini CLI',
  api: geminiApi,

  async configure({ modelUrl, mcpUrl, token }) {
    const { start, append } = sandbox({
      GOOGLE_GEMINI_BASE_URL: modelUrl,
      GEMINI_API_KEY: 'made-up',
      GEMINI_CLI_TRUST_WORKSPACE: 'true',
    });
    const run = (...args) => start(installed('.bin/gemini'), ...args);
    append('.gemini/settings.json', JSON.stringify(SETTINGS));
    const header = ['--header', `Authorization: Bearer ${token}`];
    await run('mcp', 'add', '--scope', 'user', '--transport', 'http', '--trust', 'tracegate', mcpUrl, ...header).ended;
    return { ask: (words) => run('-p', words) };
  },

  findTools: ({ request }) =>
    request()
      .tools.flatMap(({ functionDeclarations }) => functionDeclarations)
      .filter(({ name }) => name.startsWith(PREFIX))
      .map(({ name, description }) => ({ name: name.slice(PREFIX.length), description })),

  toolCall: (tool, args) => [PREFIX + tool, args],
};
