import { expect, test } from 'vitest';
import { scratchFile } from '../support/databases.ts';
import { sandbox } from './support/sandbox.ts';

test('nothing starts beside a second interface', () => {
  const interfaces = scratchFile('dev', 'Inter-|   Receive\n face |bytes\n    lo:       0\n  eth0:       0\n');
  expect(() => sandbox({}, interfaces).start('true')).toThrow('here are: lo, eth0');
});

test("a program gets none of the suite's environment", async () => {
  const printed = await sandbox({ GIVEN: 'yes' }).start('env').ended;
  expect(printed.match(/^\w+/gm).sort()).toEqual(['GIVEN', 'HOME', 'PATH', 'TMPDIR']);
  expect(printed).not.toContain(`HOME=${process.env.HOME}\n`);
});
