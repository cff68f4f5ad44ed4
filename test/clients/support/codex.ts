import { openAiApi } from './openai-api.ts';
import { installed, sandbox } from './sandbox.ts';

const PREFIX = 'mcp__tracegate__';

const config = (modelUrl) => `model_provider = "scripted"
check_for_update_on_startup = false

[analytics]
enabled = false

[model_providers.scripted]
name = "Scripted"
base_url = "${modelUrl}/v1"
wire_api = "responses"
`;

/** Codex asks before a tool that reaches beyond its server, and `codex exec` has nobody to ask. */
const ALLOW_RUNS = `
[mcp_servers.tracegate.tools.run_ai_action]
approval_mode = "approve"
`;

/** Codex's default model reaches a server's tools only through a script, and sees what that prints. */
export const printing = (tool, args, part = '') => [
  'exec',
  `const result = await tools.${PREFIX}${tool}(${JSON.stringify(args)}); text(result${part});`,
];

export const codex = {
  name: 'Codex',
  api: openAiApi,

  async configure({ modelUrl, mcpUrl, token }) {
    const { start, append } = sandbox(token && { TRACEGATE_TOKEN: token });
    const run = (...args) => start(installed('.bin/codex'), ...args);
    const add = (...more) => run('mcp', 'add', 'tracegate', '--url', mcpUrl, ...more);
    append('.codex/config.toml', config(modelUrl));
    if (token) {
      await add('--bearer-token-env-var', 'TRACEGATE_TOKEN').ended;
      append('.codex/config.toml', ALLOW_RUNS);
    }
    // Without a token, adding the server starts the sign-in.
    return { ask: (words) => run('exec', '--skip-git-repo-check', words), signIn: add };
  },

  async findTools({ use }) {
    const printed = await use('exec', `text(ALL_TOOLS.filter(({ name }) => name.startsWith('${PREFIX}')));`);
    const tools = JSON.parse(printed.slice(printed.indexOf('[')));
    return tools.map(({ name, description }) => ({ name: name.slice(PREFIX.length), description }));
  },

  toolCall: (tool, args) => printing(tool, args, '.structuredContent ?? result'),
};
