import { anthropicApi } from './anthropic-api.ts';
import { installed, sandbox } from './sandbox.ts';

const PREFIX = 'mcp__tracegate__';

export const claudeCode = {
  name: 'Claude Code',
  api: anthropicApi,

  async configure({ modelUrl, mcpUrl, token }) {
    const program = installed(`@anthropic-ai/claude-code-linux-${process.arch}/claude`);
    const { start } = sandbox({
      ANTHROPIC_BASE_URL: modelUrl,
      ANTHROPIC_API_KEY: 'made-up',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      DISABLE_AUTOUPDATER: '1',
      DISABLE_TELEMETRY: '1',
    });
    const header = token ? ['--header', `Authorization: Bearer ${token}`] : [];
    await start(program, 'mcp', 'add', '--transport', 'http', 'tracegate', mcpUrl, ...header).ended;
    return {
      ask: (words) => start(program, '-p', words, '--allowedTools', 'mcp__tracegate'),
      // It signs in only at a terminal, which `script` provides.
      signIn: () => start('script', '-qec', `'${program}' mcp login tracegate`, '/dev/null'),
    };
  },

  /** The model is told only the tools' names, and must load a tool before it calls it. */
  async findTools({ use, request }) {
    const names = JSON.stringify(request().messages).match(new RegExp(`${PREFIX}\\w+`, 'g')) ?? [];
    await use('ToolSearch', { query: `select:${names.join()}`, max_results: names.length });
    return request()
      .tools.filter(({ name }) => name.startsWith(PREFIX))
      .map(({ name, description }) => ({ name: name.slice(PREFIX.length), description }));
  },

  toolCall: (tool, args) => [PREFIX + tool, args],
};
