#!/usr/bin/env node
import { setFlagsFromString } from 'node:v8';
import { createProgram } from './cli/program.ts';
import { readSettings } from './config.ts';
import { refusalFor, withoutParameters } from './db/failures.ts';
import { resourceOf } from './identity/endpoints.ts';

function fail(error: unknown): void {
  console.error('tracegate:', refusalFor(error)?.message ?? withoutParameters(error));
  process.exitCode = 1;
}

async function serve({ demo }: { demo: boolean }): Promise<void> {
  const settings = readSettings();
  // Left alone, V8 lets garbage pile up to several times the size of the graphs held in memory.
  // Collecting sooner costs speed, and saves little beside what the embedded database holds anyway.
  setFlagsFromString(`--heap-growing-percent=${settings.databaseUrl ? 15 : 50}`);
  // Loaded here, so that the other commands start without the web app.
  const { startServer } = await import('./start.ts');
  const onDatabaseStopped = (reason: Error) => {
    fail(reason);
    // Calls in flight get a moment to report the same reason.
    setTimeout(() => process.exit(), 200);
  };
  const server = await startServer(settings, { demo, onDatabaseStopped });
  const { publicUrl } = server.services;
  for (const signal of ['SIGTERM', 'SIGINT'])
    process.once(signal, () =>
      server
        .stop()
        .catch(fail)
        .finally(() => process.exit()),
    );
  const setup = server.setupLink
    ? `\n\nOpen this one-time set-up link within 24 hours to create the first administrator:\n  ${server.setupLink}`
    : '';
  console.log(`Tracegate is ready.\n  Web app: ${publicUrl}\n  MCP URL: ${resourceOf(publicUrl)}${setup}`);
}

await createProgram(readSettings, serve).parseAsync().catch(fail);
