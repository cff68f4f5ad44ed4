import { plural } from '../common/text.ts';
import { verifyRecord } from '../records/verify.ts';
import { type DatabaseCommand, repeated } from './command.ts';

export const auditVerify: DatabaseCommand<{ head?: string[] }> = {
  name: 'audit verify',
  description: 'check the hash chains and that the data matches them, and print their heads',
  declare: (command) =>
    command.option(
      '--head <hash>',
      'a head printed earlier, which must still be in the record; may be repeated',
      repeated,
    ),
  async run({ head }, { db }, terminal) {
    for (const { name, entries, hash } of await verifyRecord(db, head)) {
      terminal.print(`ok  ${name}: ${plural(entries, 'entry', 'entries')}${hash && `, head ${hash}`}`);
    }
    terminal.note(
      'Keep these heads somewhere else. Passing one as --head later shows that nothing before it was rewritten.',
    );
  },
};
