import { canonicalJson } from '../../audit/append.ts';
import { Refusal } from '../../common/errors.ts';
import { listed, plural, sha256 } from '../../common/text.ts';
import { saveUpload } from '../../exchange/uploads.ts';
import { can } from '../../identity/principal.ts';
import { defaultTemplate, descendsFrom } from '../../projects/default-template.ts';
import type { Project } from '../../projects/project.ts';
import { readTemplate, writeYaml } from '../../projects/template.ts';
import { changesBetween } from '../../projects/template-merge.ts';
import type { RiskScheme } from '../../projects/template-schema.ts';
import { confirmMatrix, saveContext } from '../../review/configure.ts';
import { mergedInto } from '../form/typed.ts';
import { projectPath } from '../paths.ts';
import { get, post, redirect } from '../route.ts';
import { RiskGrid } from '../trace/risk-grid.tsx';
import { Check, Input, TextArea } from '../ui/fields.tsx';
import { Form, LinkButton, Submit } from '../ui/forms.tsx';
import { Page } from '../ui/layout.tsx';
import { Facts, Section, Tag } from '../ui/parts.tsx';
import { uploadedFile } from '../upload.ts';
import { type ProjectVisit, useWorkspace } from '../visit.ts';
import { glossaryText, readGlossary } from './glossary.ts';
import { partName } from './template-changes.tsx';

const contextValues = ({ name, context }: Project) => ({
  name,
  intendedUse: context.intendedUse,
  users: context.users,
  environment: context.environment,
  standards: context.standards.join('\n'),
  glossary: glossaryText(context.glossary),
});

interface Props {
  path: string;
  editable: boolean;
}

function ContextSection({ path, editable }: Props) {
  const values = contextValues(useWorkspace().graph.project);
  const field = (name: keyof typeof values) => ({ name, value: values[name] });
  return (
    <Section title="Context">
      <Form action={`${path}/context`}>
        <fieldset disabled={!editable} class="stack panel">
          <Input {...field('name')} label="Product name" required />
          <TextArea
            {...field('intendedUse')}
            label="Intended use"
            hint="What the product is for, for which patients, and what it is not for."
          />
          <div class="field-grid">
            <TextArea {...field('users')} label="Users" />
            <TextArea {...field('environment')} label="Use environment" />
          </div>
          <TextArea
            {...field('standards')}
            label="Standards"
            rows={5}
            hint="One to a line. A proposal that cites any other is flagged."
          />
          <TextArea
            {...field('glossary')}
            label="Glossary"
            rows={6}
            hint="One to a line, as: term = meaning. A brief includes the terms that occur in it."
          />
          {editable && <Submit>Save context</Submit>}
        </fieldset>
      </Form>
    </Section>
  );
}

async function postContext({ workspace, form }: ProjectVisit) {
  await saveContext(workspace, (project) => {
    const values = mergedInto(form, contextValues(project));
    const context = {
      intendedUse: values.get('intendedUse'),
      users: values.get('users'),
      environment: values.get('environment'),
      standards: values.lines('standards'),
      glossary: readGlossary(values.lines('glossary'), project.context.glossary),
    };
    return { name: values.get('name'), context };
  });
  return redirect(projectPath(workspace, '/settings'), 'The context is saved.');
}

const cellName = (severity: string, probability: string) => `acceptable.${severity}.${probability}`;
/** To confirm is to vouch for every cell, so the form says which matrix it showed. */
const digestOf = (risk: RiskScheme) => sha256(canonicalJson(risk)).slice(0, 16);

function MatrixSection({ path, editable }: Props) {
  const { structure, context } = useWorkspace().graph.project;
  const { risk } = structure;
  if (!risk) return null;
  const meanings = (scale: RiskScheme['severity']) =>
    scale.map(({ value, meaning }) => `${value}: ${meaning}`).join('\n');
  const state = (
    <Tag tone={context.matrixConfirmed ? 'good' : 'warn'}>
      {context.matrixConfirmed ? 'Confirmed' : 'Not confirmed'}
    </Tag>
  );
  return (
    <Section title="Risk matrix" actions={state}>
      <Form action={`${path}/matrix`} values={{ shown: digestOf(risk) }}>
        <fieldset disabled={!editable} class="stack panel">
          <div class="pair">
            <RiskGrid
              risk={risk}
              caption="Tick the combinations that your risk policy accepts"
              cell={(severity, probability, acceptable) => (
                <Check
                  name={cellName(severity, probability)}
                  label={`${severity} and ${probability} is acceptable`}
                  checked={acceptable}
                  bare
                />
              )}
            />
            <Facts
              facts={[
                ['Severity', meanings(risk.severity)],
                ['Probability', meanings(risk.probability)],
              ]}
            />
          </div>
          {editable && <Submit>Save and confirm the matrix</Submit>}
        </fieldset>
      </Form>
    </Section>
  );
}

async function postMatrix({ workspace, form }: ProjectVisit) {
  await confirmMatrix(workspace, (risk) => {
    if (form.get('shown') !== digestOf(risk)) {
      throw new Refusal(
        'outdated',
        'Someone else changed the matrix while this page was open, so nothing was saved. It now shows their changes with yours. Check it, and confirm again.',
      );
    }
    const ticked = (severity: string) =>
      risk.probability.map(({ value }) => value).filter((probability) => form.has(cellName(severity, probability)));
    return Object.fromEntries(risk.severity.map(({ value }) => [value, ticked(value)]));
  });
  return redirect(projectPath(workspace, '/settings#risk-matrix'), 'The risk matrix is confirmed.');
}

function TemplateSection({ path, editable }: Props) {
  const { template } = useWorkspace().graph.project;
  const latest = defaultTemplate();
  const differences = changesBetween(template, latest);
  return (
    <Section title="Template">
      <div class="panel stack">
        <p>
          One file holds the item types, link types, risk scales, coverage rules and actions. An upload shows what it
          would change before anything does.
        </p>
        {descendsFrom(template, latest) && (
          <p>
            {differences.length === 0 ? (
              'This is the default template.'
            ) : (
              <>
                <a href={`${path}/template/default`}>
                  It differs from the default in {plural(differences.length, 'part')}
                </a>
                :{' '}
                {listed(
                  differences.map(({ path }) => partName(path)),
                  6,
                )}
                .
              </>
            )}{' '}
            An upgrade brings the default's corrections to every part that you have not changed.
          </p>
        )}
        <LinkButton href={`${path}/template`}>Download the template</LinkButton>
        {editable && (
          <Form action={`${path}/upload`} class="row filters" upload>
            <Input name="file" label="Template file" type="file" accept=".yaml,.yml,.json" required />
            <Submit tone="plain">Upload and preview</Submit>
          </Form>
        )}
      </div>
    </Section>
  );
}

async function postUpload(visit: ProjectVisit) {
  const file = await uploadedFile(visit);
  readTemplate(file.bytes);
  return redirect(
    projectPath(visit.workspace, `/settings/template/uploads/${await saveUpload(visit.workspace, file)}`),
  );
}

function download({ workspace: { graph }, res }: ProjectVisit) {
  res.attachment(`${graph.project.key}-template.yaml`).send(writeYaml(graph.project.template));
  return undefined;
}

function settingsPage({ workspace }: ProjectVisit) {
  const props = { path: projectPath(workspace, '/settings'), editable: can(workspace.principal, 'configure') };
  return (
    <Page
      title="Settings"
      lead={`Every brief draws on what is written here.${props.editable ? '' : ' A project admin can change it.'}`}
    >
      <ContextSection {...props} />
      <MatrixSection {...props} />
      <TemplateSection {...props} />
    </Page>
  );
}

export const settingsRoutes = [
  get('/p/:key/settings', 'read', settingsPage),
  get('/p/:key/settings/template', 'read', download),
  post('/p/:key/settings/context', 'configure', postContext, settingsPage),
  post('/p/:key/settings/matrix', 'configure', postMatrix, settingsPage),
  post('/p/:key/settings/upload', 'configure', postUpload, settingsPage),
];
