import type { Command } from 'commander';
import type { Terminal } from '../server/control-channel.ts';
import type { Installation } from '../server/services.ts';

/** A command that needs the database. It runs in this process, or in the server that holds the embedded one. */
export interface DatabaseCommand<Args = never> {
  /** Its words on the command line. */
  name: string;
  description: string;
  /** Declares its arguments and options, which reach `run` as one object. */
  declare(command: Command): unknown;
  reads?(args: Args): string | undefined;
  writes?(args: Args): { path: string; secret?: boolean } | undefined;
  /** It cannot be handed to a running server, and gets the database before any migration. */
  needsUntouchedDatabase?: boolean;
  run(args: Args, installation: Installation, terminal: Terminal): Promise<void>;
}

export const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];
