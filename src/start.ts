import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { type DestinationStream, pino } from 'pino';
import { createApp } from './app.ts';
import { COMMANDS } from './cli/commands.ts';
import { Refusal } from './common/errors.ts';
import { issueSetup } from './identity/one-time-links.ts';
import { claimStorage, openControlChannel } from './server/control-channel.ts';
import { startHousekeeping } from './server/housekeeping.ts';
import { createSampleProject } from './server/sample-project.ts';
import { createServices, type Services } from './server/services.ts';
import { publicUrlOf, type Settings } from './server/settings.ts';
import { upgrade } from './server/upgrade.ts';

export interface RunningServer {
  services: Services;
  port: number;
  /** Present until the first instance administrator exists. */
  setupLink?: string;
  /** Finishes the calls in flight, then closes the database. */
  stop(): Promise<void>;
}

export interface StartOptions {
  demo: boolean;
  logTo?: DestinationStream;
  onDatabaseStopped?(reason: Refusal): void;
}

const whileStarting: RequestListener = (req, res) => {
  if (req.url === '/healthz') res.end('ok\n');
  else res.writeHead(503, { 'Retry-After': '1' }).end('Tracegate is starting\n');
};

export async function startServer(settings: Settings, options: StartOptions): Promise<RunningServer> {
  const log = pino(
    { level: settings.logLevel, timestamp: pino.stdTimeFunctions.isoTime },
    options.logTo ?? pino.destination(2),
  );
  /** Run last to first, whether the server is stopping or failed to start. */
  const cleanups: (() => unknown)[] = [];
  const stop = async () => {
    for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
  };

  try {
    const claim = await claimStorage(settings, options.onDatabaseStopped);
    if (!('storage' in claim)) {
      throw new Refusal(
        'conflict',
        `Another Tracegate server is using ${settings.dataDir}. Stop it, or set TRACEGATE_DATA_DIR to another directory. Replicas need DATABASE_URL.`,
      );
    }
    const { close, ...storage } = claim.storage;
    cleanups.push(close);

    let handle = whileStarting;
    const http = createServer({ keepAliveTimeout: 65_000 }, (req, res) => handle(req, res));
    await once(http.listen(settings.port, settings.host), 'listening').catch(({ code }) => {
      throw new Refusal(
        'invalid_setting',
        `Cannot listen on ${settings.host}:${settings.port} (${code}). Set PORT or HOST to one that is free.`,
      );
    });
    cleanups.push(() => http.close());
    const { port } = http.address() as AddressInfo;
    const installation = { ...storage, publicUrl: publicUrlOf(settings, port) };

    await upgrade(storage.db);
    if (options.demo) await createSampleProject(storage.db);
    const services = await createServices(installation, settings, log);
    const setupPath = await issueSetup(storage.db);
    cleanups.push(await startHousekeeping(services), () => services.runner?.close());
    if (!settings.databaseUrl) cleanups.push(await openControlChannel(settings.dataDir, COMMANDS, installation, log));
    cleanups.push(async () => {
      // A kept-alive connection becomes idle only when its call ends, so they are closed again and again.
      const closing = setInterval(() => http.closeIdleConnections(), 50);
      const giveUp = setTimeout(() => http.closeAllConnections(), (settings.model?.timeoutMs ?? 0) + 10_000);
      await once(http.close(), 'close');
      clearInterval(closing);
      clearTimeout(giveUp);
    });
    handle = createApp(services);
    return { services, port, setupLink: setupPath && installation.publicUrl + setupPath, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
