import { clip } from '../../common/text.ts';
import { targetsOf } from '../../exchange/import/headers.ts';
import { type ColumnReading, runImport } from '../../exchange/import/import.ts';
import type { ImportOptions } from '../../exchange/import/options.ts';
import { readWorkbook } from '../../exchange/read/read-file.ts';
import { loadUpload, type Upload } from '../../exchange/uploads.ts';
import { projectPath, withQuery } from '../paths.ts';
import { get, post, redirect } from '../route.ts';
import { Check, Input, Select, TextArea } from '../ui/fields.tsx';
import { LinkButton, Submit } from '../ui/forms.tsx';
import { Page } from '../ui/layout.tsx';
import { count, Section, Table } from '../ui/parts.tsx';
import { sendProgress } from '../ui/progress.tsx';
import { type ProjectVisit, useVisit, useWorkspace, type Values } from '../visit.ts';
import { EXCHANGE } from './exchange.tsx';
import { ImportPreview } from './import-preview.tsx';

/** The options travel in the address, so that the preview, its pages and the import all use the same ones. */
function optionsIn(query: Values, fileName: string): ImportOptions {
  const given = (name: string) => query.get(name).trim() || undefined;
  const headers = query.all('column');
  const mapped = query.all('as').flatMap((target, at) => (target ? `${headers[at]}=${target}` : []));
  return {
    ...Object.fromEntries(
      ['type', 'sheet', 'key', 'prefix', 'encoding', 'delimiter'].map((name) => [name, given(name)]),
    ),
    fileName,
    map: [...query.lines('map'), ...mapped],
    overwrite: query.has('overwrite'),
  };
}

function MappingForm({ path, columns, sheets }: { path: string; columns: ColumnReading[]; sheets: string[] }) {
  const { query } = useVisit();
  const { project } = useWorkspace().graph;
  const chosen = (header: string) => query.all('as')[query.all('column').indexOf(header)] ?? '';
  const distinct = [...new Map(columns.map((column) => [column.header, column])).values()];
  const target = ({ header, target: read }: ColumnReading) => (
    <>
      <input type="hidden" name="column" value={header} />
      <Select
        name="as"
        label={`Read ${header} as`}
        value={chosen(header)}
        choices={[['', chosen(header) ? 'Automatic' : `${read} (automatic)`], ...targetsOf(project)]}
        bare
      />
    </>
  );
  return (
    <Section title="Mapping">
      <form method="get" action={path} class="stack" data-previews>
        {distinct.length > 0 && (
          <Table
            rows={distinct}
            columns={[
              ['Column', ({ header }) => <strong>{header}</strong>],
              ['Example', ({ example }) => <span class="muted">{clip(example, 90)}</span>],
              ['Read as', target],
            ]}
          />
        )}
        <div class="panel stack">
          <div class="field-grid">
            <Select
              name="type"
              label="Item type"
              hint="--type: for rows that name none."
              value={query.get('type')}
              choices={[
                ['', 'From the file'],
                ...project.model.itemTypes.map(({ slug, name }) => [slug, name] as const),
              ]}
            />
            <Select
              name="sheet"
              label="Sheet"
              hint="--sheet"
              value={query.get('sheet')}
              choices={[['', 'All that hold items or links'], ...sheets]}
            />
            <Select
              name="key"
              label="Key column"
              hint="--key: identifies rows without an id."
              value={query.get('key')}
              choices={[['', 'None'], ...distinct.map(({ header }) => header)]}
            />
            <Input name="prefix" label="Prefix" hint="--prefix: put before every id." value={query.get('prefix')} />
            <Input
              name="encoding"
              label="Encoding"
              hint="--encoding: if not Unicode or Windows-1252."
              value={query.get('encoding')}
            />
            <Input
              name="delimiter"
              label="Separator"
              hint="--delimiter: if CSV cells are not told apart."
              value={query.get('delimiter')}
            />
          </div>
          <TextArea
            name="map"
            label="More rules"
            class="mono"
            rows={2}
            hint="--map, one to a line: Column=field, Column:value=choice, Likelihood:0..10=remote, or a ReqIF type=item or link type."
            value={query.get('map')}
          />
          <Check
            name="overwrite"
            label="Replace items that were edited in Tracegate since their last import (--overwrite)"
            checked={query.has('overwrite')}
          />
          <Submit tone="plain">Update the preview</Submit>
        </div>
      </form>
    </Section>
  );
}

async function requestFor(
  { workspace: { principal }, query }: ProjectVisit,
  { fileName, bytes }: Upload,
  onProgress: (message: string) => void,
) {
  const options = optionsIn(query, fileName);
  onProgress(`Reading ${fileName}`);
  return {
    projectId: principal.projectId,
    actor: principal,
    options,
    workbook: await readWorkbook(bytes, options),
    onProgress,
  };
}

async function previewPage(visit: ProjectVisit) {
  const { workspace, param, query, req } = visit;
  const upload = await loadUpload(workspace, param('upload'));
  const found = { columns: [] as ColumnReading[], sheets: [] as string[] };
  const mapping = () => <MappingForm path={req.path} {...found} />;
  return sendProgress(visit, {
    title: `Import ${upload.fileName}`,
    section: EXCHANGE,
    async run(report) {
      const request = await requestFor(visit, upload, report);
      found.sheets = request.workbook.sheets.map(({ name }) => name).filter(Boolean);
      const imported = await runImport(workspace, {
        ...request,
        dryRun: true,
        onColumns: (columns) => found.columns.push(...columns),
      });
      return (
        <>
          <ImportPreview imported={imported} applyPath={`${req.path}?${query.params}`} />
          {mapping()}
        </>
      );
    },
    wayBack: mapping,
  });
}

async function apply(visit: ProjectVisit) {
  const { workspace, param, form, req } = visit;
  const upload = await loadUpload(workspace, param('upload'));
  return sendProgress(visit, {
    title: `Import ${upload.fileName}`,
    section: EXCHANGE,
    async run(report) {
      const { items, links } = await runImport(workspace, {
        ...(await requestFor(visit, upload, report)),
        dryRun: false,
        expectedDigest: form.get('digest'),
      });
      const counts = { created: `${items.created}`, updated: `${items.updated}`, links: `${links.created}` };
      return redirect(withQuery(`${req.path}/done`, counts));
    },
    wayBack: () => <LinkButton href={req.originalUrl}>See the new preview</LinkButton>,
  });
}

function donePage({ workspace, query }: ProjectVisit) {
  const number = (name: string) => count(Number(query.get(name)) || 0);
  return (
    <Page title="Import" section={EXCHANGE}>
      <p class="callout good">
        Imported. Items: {number('created')} created, {number('updated')} updated. Links: {number('links')} created.
      </p>
      <p>
        <LinkButton tone="primary" href={projectPath(workspace, '/items')}>
          See the items
        </LinkButton>
      </p>
    </Page>
  );
}

export const importRoutes = [
  get('/p/:key/imports/:upload/done', 'decide', donePage),
  get('/p/:key/imports/:upload', 'decide', previewPage),
  post('/p/:key/imports/:upload', 'decide', apply),
];
