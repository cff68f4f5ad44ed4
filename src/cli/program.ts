import { PassThrough, Readable, type Writable } from 'node:stream';
import { Command } from 'commander';
import { Refusal } from '../common/errors.ts';
import { VERSION } from '../common/package.ts';
import { claimStorage, runRemotely, type Terminal } from '../server/control-channel.ts';
import { publicUrlOf, type Settings } from '../server/settings.ts';
import { upgrade } from '../server/upgrade.ts';
import type { DatabaseCommand } from './command.ts';
import { COMMANDS } from './commands.ts';
import { addDoctor } from './doctor.ts';
import { openInput, writeAtomically } from './files.ts';

const GROUPS: Record<string, string> = {
  project: 'create and list projects',
  token: 'create, list and revoke API tokens',
  user: 'invite people and reset passwords',
  baseline: 'create and list baselines',
  audit: 'check the audit record',
};

async function execute(command: DatabaseCommand, args: never, settings: Settings): Promise<void> {
  const source = command.reads?.(args);
  const input = source ? await openInput(source) : Readable.from([]);

  async function run(output: Writable): Promise<void> {
    const terminal: Terminal = { print: console.log, note: console.error, input, output };
    const claim = await claimStorage(settings);
    if ('channel' in claim) {
      if (!command.needsUntouchedDatabase) return runRemotely(claim.channel, command.name, args, terminal);
      throw new Refusal(
        'conflict',
        `A Tracegate server is using ${settings.dataDir}. Stop it first. Nothing was changed.`,
      );
    }
    const { close, ...storage } = claim.storage;
    try {
      if (!command.needsUntouchedDatabase) await upgrade(storage.db);
      await command.run(args, { ...storage, publicUrl: publicUrlOf(settings) }, terminal);
    } finally {
      await close();
    }
  }

  const target = command.writes?.(args);
  await (target ? writeAtomically(target.path, target.secret ? 0o600 : 0o666, run) : run(new PassThrough())).finally(
    () => input.destroy(),
  );
}

export function createProgram(
  readSettings: () => Settings,
  serve: (options: { demo: boolean }) => Promise<void>,
): Command {
  const program = new Command('tracegate')
    .description('AI proposes changes to a trace graph; people accept them.')
    .version(VERSION);
  program
    .command('serve')
    .description('migrate the database and serve')
    .option('--no-demo', 'do not make the sample project in an empty database')
    .action(serve);

  for (const command of COMMANDS) {
    const [first = '', second] = command.name.split(' ');
    const group = () =>
      program.commands.find((each) => each.name() === first) ?? program.command(first).description(GROUPS[first] ?? '');
    const declared = (second ? group().command(second) : program.command(first)).description(command.description);
    command.declare(declared);
    declared.action(() => {
      const positional = declared.registeredArguments.map((argument, index) => [
        argument.name(),
        declared.processedArgs[index],
      ]);
      return execute(
        command,
        { ...declared.opts<Record<string, unknown>>(), ...Object.fromEntries(positional) } as never,
        readSettings(),
      );
    });
  }
  addDoctor(program, readSettings);
  return program;
}
