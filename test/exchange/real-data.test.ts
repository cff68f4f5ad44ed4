// Runs on third-party files, where REAL_DATA names their folder. docs/development.md says what it holds.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { strFromU8, unzipSync } from 'fflate';
import { beforeAll, describe, expect, test } from 'vitest';
import { scratchFile } from '../support/databases.ts';
import { expectRoundTrips, storedGraph } from '../support/round-trip.ts';
import { startTracegate } from '../support/tracegate.ts';

const data = process.env.REAL_DATA;
const read = (...path) => readFileSync(join(data, ...path));
const within = (folder) => (data ? readdirSync(join(data, folder)) : ['none']);

describe.skipIf(!data)('real files', () => {
  let app;
  beforeAll(async () => {
    app = await startTracegate();
  });

  async function expectValidReqif(project) {
    const file = scratchFile('export.reqif', await app.command('export', { project, format: 'reqif' }));
    execFileSync('xmllint', ['--nonet', '--noout', '--schema', join(data, 'reqif-schema/reqif.xsd'), file], {
      stdio: 'pipe',
    });
  }

  test("the sample project's ReqIF satisfies the schema", () => expectValidReqif('demo'));

  test('the ventilator workbook gives the same items as its plain table', async () => {
    const project = await app.project();
    expect(
      (await app.importing(project, read('ventilator/requirements.xlsx'), { file: 'r.xlsx', type: 'design-input' }))
        .items.created,
    ).toBe(84);
    expect((await app.importing(project, read('ventilator/requirements.csv'))).items).toEqual({
      created: 0,
      updated: 0,
      unchanged: 84,
    });
    await expectRoundTrips(app, project);
  });

  test.each(within('trace'))('%s survives every format', async (set) => {
    const project = await app.project(read('trace', set, 'items.csv'), read('trace', set, 'links.csv'));
    expect((await storedGraph(app, project)).links).toHaveLength(
      String(read('trace', set, 'links.csv'))
        .trim()
        .split('\n').length - 1,
    );
    await expectRoundTrips(app, project);
  });

  test.each(within('reqif'))('%s is all accounted for, and survives every format', async (file) => {
    const bytes = read('reqif', file);
    const documents = file.endsWith('z')
      ? Object.values(unzipSync(bytes, { filter: ({ name }) => /^(?!__MACOSX).*\.reqif$/.test(name) }))
      : [bytes];
    const xml = documents
      .map((document) => strFromU8(document))
      .join('')
      .replace(/<!--.*?-->/gs, '');
    const count = (element) => xml.match(new RegExp(`<${element}\\s`, 'g'))?.length ?? 0;

    const project = await app.project();
    const options = { file, type: 'design-input' };
    const { items, links, warnings } = await app.importing(project, bytes, options);
    const headings = Number(/^(\d+) headings? became/m.exec(warnings.join('\n'))?.[1] ?? 0);
    const reported = warnings.filter((warning) => /^Relation \S+ (was skipped|repeats)/.test(warning)).length;
    expect([items.created + headings, links.created + reported]).toEqual([
      count('SPEC-OBJECT'),
      count('SPEC-RELATION'),
    ]);
    expect((await app.importing(project, bytes, options)).items).toMatchObject({ created: 0, updated: 0 });
    await expectRoundTrips(app, project);
    await expectValidReqif(project);
  });
});
