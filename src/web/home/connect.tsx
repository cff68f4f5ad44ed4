import { resourceOf } from '../../identity/endpoints.ts';
import { Copyable, Facts, Section } from '../ui/parts.tsx';
import { useVisit } from '../visit.ts';

export function ConnectAClient() {
  const { publicUrl } = useVisit().services;
  const url = resourceOf(publicUrl);
  return (
    <Section title="Connect a client">
      <div class="panel stack">
        <p>Give this URL to your AI client. It will send you here to sign in and choose a project.</p>
        <Copyable label="MCP URL" text={url} />
        <Facts
          facts={[
            ['Claude Code', <code>claude mcp add --transport http tracegate {url}</code>],
            ['VS Code, Cursor', 'Add an HTTP MCP server with that URL.'],
            [
              'claude.ai, ChatGPT',
              publicUrl.startsWith('https:')
                ? 'Add a custom connector with that URL.'
                : 'These connect from the internet, so they need Tracegate on a public https address.',
            ],
            [
              'Scripts',
              <>
                Create an API token on your <a href="/account">Account</a> page.
              </>,
            ],
          ]}
        />
      </div>
    </Section>
  );
}
