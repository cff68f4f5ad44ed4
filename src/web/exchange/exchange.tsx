import { pipeline } from 'node:stream/promises';
import { Refusal } from '../../common/errors.ts';
import { exportGraph, FORMATS, type Format } from '../../exchange/export/export.ts';
import { LIMITS, megabytes } from '../../exchange/read/workbook.ts';
import { saveUpload } from '../../exchange/uploads.ts';
import { can } from '../../identity/principal.ts';
import { projectPath } from '../paths.ts';
import { get, post, redirect } from '../route.ts';
import { Input } from '../ui/fields.tsx';
import { Form, LinkButton, Submit } from '../ui/forms.tsx';
import { Page } from '../ui/layout.tsx';
import { Section, Table } from '../ui/parts.tsx';
import { uploadedFile } from '../upload.ts';
import type { ProjectVisit } from '../visit.ts';

export const EXCHANGE = 'Import and export';

const HOLDS: Record<Format, [name: string, what: string]> = {
  xlsx: ['Excel', 'Items and links, with the trace matrix and the risk table laid out for an auditor.'],
  csv: ['CSV', 'One table of items, with a column for each link type.'],
  reqif: ['ReqIF', 'For DOORS, Polarion and others. Imported objects keep their identifiers.'],
};

const exchangePage = ({ workspace }: ProjectVisit) => (
  <Page title={EXCHANGE} lead="Bring requirements in from a spreadsheet or another tool, and hand them back.">
    <Section title="Import">
      {can(workspace.principal, 'decide') ? (
        <div class="panel stack">
          <p>
            CSV, XLSX, ReqIF or ReqIFZ, up to {megabytes(LIMITS.fileBytes)}. You will see how the columns are understood
            and what would change before anything does.
          </p>
          <Form action={projectPath(workspace, '/imports')} class="row filters" upload>
            <Input
              name="file"
              label="File"
              type="file"
              accept=".csv,.tsv,.txt,.xlsx,.xlsm,.reqif,.reqifz,.xml"
              required
            />
            <Submit>Upload and preview</Submit>
          </Form>
        </div>
      ) : (
        <p class="panel">A reviewer can import files.</p>
      )}
    </Section>
    <Section title="Export">
      <Table
        rows={FORMATS}
        columns={[
          ['Format', (format) => <strong>{HOLDS[format][0]}</strong>, 'tight'],
          ['What it holds', (format) => HOLDS[format][1]],
          [
            'Download',
            (format) => (
              <LinkButton href={projectPath(workspace, `/export/${format}`)}>Download {HOLDS[format][0]}</LinkButton>
            ),
            'controls',
          ],
        ]}
      />
    </Section>
  </Page>
);

async function upload(visit: ProjectVisit) {
  return redirect(
    projectPath(visit.workspace, `/imports/${await saveUpload(visit.workspace, await uploadedFile(visit))}`),
  );
}

async function download({ workspace, param, res }: ProjectVisit) {
  const { graph, baseline } = workspace;
  const name = baseline ? `${graph.project.key} at ${baseline.name.replace(/[\\/]/g, '-')}` : graph.project.key;
  const format = FORMATS.find((each) => each === param('format'));
  if (!format) throw new Refusal('not_found', `The formats are ${FORMATS.join(', ')}.`);
  await pipeline(await exportGraph(workspace, format), res.attachment(`${name}.${format}`));
  return undefined;
}

export const exchangeRoutes = [
  get('/p/:key/exchange', 'read', exchangePage),
  get('/p/:key/export/:format', 'read', download),
  post('/p/:key/imports', 'decide', upload, exchangePage),
];
