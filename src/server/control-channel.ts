// Only one process can open the embedded database, so commands are handed to the server that has it.
// They go over loopback, with a secret kept in a file that only the data directory's owner can read.
import { timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type IncomingMessage, request, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { type Readable, Writable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import { type ErrorCode, Refusal } from '../common/errors.ts';
import { lineSafe, sha256 } from '../common/text.ts';
import { privateDir } from '../db/directory-lock.ts';
import { randomSecret } from '../identity/secrets.ts';
import { explain } from './failures.ts';
import type { Installation } from './services.ts';
import type { Settings } from './settings.ts';
import { type OpenStorage, openStorage } from './storage.ts';

/** A command's channels, wherever it runs. Files are always read and written by the process that the user started. */
export interface Terminal {
  /** A result, for stdout. */
  print(text: string): void;
  /** Anything else, for stderr. */
  note(text: string): void;
  input: Readable;
  output: Writable;
}

interface Command {
  name: string;
  run(args: never, installation: Installation, terminal: Terminal): Promise<void>;
}

export interface Channel {
  port: number;
  secret: string;
}

/** One line of the reply. */
type Frame =
  { print: string } | { note: string } | { bytes: string } | { code: ErrorCode; message: string } | { done: true };

const controlFile = (dataDir: string) => join(privateDir(dataDir), 'control.json');

function readChannel(dataDir: string): Channel | undefined {
  try {
    return JSON.parse(readFileSync(controlFile(dataDir), 'utf8'));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw error;
  }
}

const WAIT_FOR_DIRECTORY_MS = 120_000;

/** The database, or else the channel to the server that holds it. Waits while another command or a start is at work. */
export async function claimStorage(
  settings: Settings,
  onStopped?: (reason: Refusal) => void,
): Promise<{ storage: OpenStorage } | { channel: Channel }> {
  const { dataDir } = settings;
  for (const deadline = Date.now() + WAIT_FOR_DIRECTORY_MS; Date.now() < deadline; await sleep(100)) {
    // Left by a server that was killed, it would point at a port that anyone may have taken since.
    const storage = await openStorage(settings, {
      onStopped,
      onLocked: () => rmSync(controlFile(dataDir), { force: true }),
    });
    if (storage) return { storage };
    const channel = readChannel(dataDir);
    if (channel) return { channel };
  }
  throw new Refusal(
    'conflict',
    `Another tracegate command has been using ${dataDir} for two minutes. Try again when it has finished.`,
  );
}

const PATIENCE_MS = 30_000;
const STALLED = `The file could not be written for ${PATIENCE_MS / 1000} s, so the server gave up. Run the command again.`;

/** Starts taking commands, and returns what stops it. */
export async function openControlChannel(
  dataDir: string,
  commands: Command[],
  installation: Installation,
  log: Logger,
): Promise<() => Promise<void>> {
  const secret = randomSecret();

  async function serve(req: IncomingMessage, res: ServerResponse): Promise<void> {
    if (!timingSafeEqual(Buffer.from(sha256(req.headers.authorization ?? '')), Buffer.from(sha256(secret)))) {
      res.writeHead(401, { Connection: 'close' }).end();
      return;
    }
    const send = (frame: Frame, then?: (error?: Error | null) => void) =>
      void res.write(`${lineSafe(JSON.stringify(frame))}\n`, then);
    const output = new Writable({
      write(chunk: Buffer, _encoding, done) {
        // A backup has the database to itself, so a command that stops reading is given up on.
        const stalled = setTimeout(() => output.destroy(new Refusal('conflict', STALLED)), PATIENCE_MS).unref();
        send({ bytes: chunk.toString('base64') }, (error) => {
          clearTimeout(stalled);
          done(error);
        });
      },
    });
    const written = finished(output);
    written.catch(() => {});
    res.on('close', () => output.destroy());
    try {
      const { name, args } = JSON.parse(decodeURIComponent(String(req.headers['x-command'])));
      const command = commands.find((each) => each.name === name);
      if (!command)
        throw new Refusal('not_found', `The running server has no command "${name}". Restart it with this release.`);
      await command.run(args as never, installation, {
        print: (print) => send({ print }),
        note: (note) => send({ note }),
        input: req,
        output,
      });
      output.end();
      await written;
      send({ done: true });
    } catch (error) {
      output.destroy();
      const { code, message } = explain(log, error);
      send({ code, message });
    }
    await finished(req.resume()).catch(() => {});
    res.end();
  }

  const http = createServer({ requestTimeout: 0, maxHeaderSize: 1 << 20 }, serve);
  await once(http.listen(0, '127.0.0.1'), 'listening');
  const channel: Channel = { port: (http.address() as AddressInfo).port, secret };
  writeFileSync(`${controlFile(dataDir)}.new`, JSON.stringify(channel), { mode: 0o600 });
  renameSync(`${controlFile(dataDir)}.new`, controlFile(dataDir));
  return async () => {
    rmSync(controlFile(dataDir), { force: true });
    const giveUp = setTimeout(() => http.closeAllConnections(), PATIENCE_MS);
    await once(http.close(), 'close');
    clearTimeout(giveUp);
  };
}

export async function runRemotely(
  { port, secret }: Channel,
  name: string,
  args: unknown,
  terminal: Terminal,
): Promise<void> {
  const headers = { authorization: secret, 'x-command': encodeURIComponent(JSON.stringify({ name, args })) };
  const req = request({ host: '127.0.0.1', port, method: 'POST', headers, agent: false });
  const lost = new Refusal('conflict', 'The server stopped before the command finished. Run the command again.');
  terminal.input.pipe(req);
  const [res] = await once(req, 'response').catch(() => Promise.reject(lost));
  req.on('error', () => {});
  const lines = createInterface({ input: res });
  res.on('error', () => lines.close());
  lines.on('error', () => {});
  for await (const line of lines) {
    const frame: Frame = JSON.parse(line);
    if ('done' in frame) return;
    if ('code' in frame) throw new Refusal(frame.code, frame.message);
    if ('print' in frame) terminal.print(frame.print);
    else if ('note' in frame) terminal.note(frame.note);
    else if (!terminal.output.write(Buffer.from(frame.bytes, 'base64'))) await once(terminal.output, 'drain');
  }
  throw lost;
}
