import { plural } from '../common/text.ts';
import { restoreBackup, writeBackup } from '../records/backup.ts';
import type { DatabaseCommand } from './command.ts';

export const backup: DatabaseCommand<{ file: string }> = {
  name: 'backup',
  description: 'write a consistent copy of the whole database, readable only by you',
  declare: (command) => command.argument('<file>'),
  writes: ({ file }) => ({ path: file, secret: true }),
  async run(_args, { db }, terminal) {
    terminal.note(
      `Backed up ${plural(await writeBackup(db, terminal.output), 'row')}. The file holds secrets; keep it safe.`,
    );
  },
};

export const restore: DatabaseCommand<{ file: string }> = {
  name: 'restore',
  description: 'fill an empty database from a backup, with the server stopped',
  declare: (command) => command.argument('<file>'),
  reads: ({ file }) => file,
  needsUntouchedDatabase: true,
  async run(_args, { db }, terminal) {
    terminal.note(`Restored ${plural(await restoreBackup(db, terminal.input), 'row')}.`);
  },
};
