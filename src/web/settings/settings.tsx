import { Refusal } from '../../common/errors.ts';
import { quote } from '../../common/text.ts';
import { can } from '../../identity/principal.ts';
import { confirmMatrix, replaceTemplate, saveContext } from '../../operations/configure-project.ts';
import { readTemplate, writeYaml } from '../../projects/template.ts';
import { projectPath } from '../paths.ts';
import { get, post, redirect } from '../route.ts';
import { RiskGrid } from '../trace/risk-grid.tsx';
import { Check, Form, Input, LinkButton, Submit, TextArea } from '../ui/forms.tsx';
import { Page } from '../ui/layout.tsx';
import { Facts, Section, Tag } from '../ui/parts.tsx';
import { uploadedFile } from '../upload.ts';
import type { ProjectVisit } from '../visit.ts';

function settingsPage({ workspace }: ProjectVisit) {
  const {
    name,
    context,
    model: { risk },
    configStamp: stamp,
  } = workspace.graph.project;
  const path = projectPath(workspace, '/settings');
  const editable = can(workspace.principal, 'configure');
  const meanings = (scale: { value: string; meaning: string }[]) =>
    scale.map(({ value, meaning }) => `${value}: ${meaning}`).join('\n');
  return (
    <Page
      title="Settings"
      lead={
        editable
          ? 'Every brief draws on what is written here.'
          : 'Every brief draws on what is written here. A project admin can change it.'
      }
    >
      <Section title="Context">
        <Form action={`${path}/context`} values={{ stamp }}>
          <fieldset disabled={!editable} class="stack panel">
            <Input name="name" label="Product name" value={name} required />
            <TextArea
              name="intendedUse"
              label="Intended use"
              value={context.intendedUse}
              hint="What the product is for, for which patients, and what it is not for."
            />
            <div class="field-grid">
              <TextArea name="users" label="Users" value={context.users} />
              <TextArea name="environment" label="Use environment" value={context.environment} />
            </div>
            <TextArea
              name="standards"
              label="Standards"
              value={context.standards.join('\n')}
              rows={5}
              hint="One to a line. A proposal that cites any other is flagged."
            />
            <TextArea
              name="glossary"
              label="Glossary"
              value={context.glossary.map(({ term, meaning }) => `${term} = ${meaning}`).join('\n')}
              rows={6}
              hint="One to a line, as: term = meaning. A brief includes the terms that occur in it."
            />
            {editable && <Submit>Save context</Submit>}
          </fieldset>
        </Form>
      </Section>
      {risk && (
        <Section
          title="Risk matrix"
          actions={
            <Tag tone={context.matrixConfirmed ? 'good' : 'warn'}>
              {context.matrixConfirmed ? 'Confirmed' : 'Not confirmed'}
            </Tag>
          }
        >
          <Form action={`${path}/matrix`} values={{ stamp }}>
            <fieldset disabled={!editable} class="stack panel">
              <div class="pair">
                <RiskGrid
                  risk={risk}
                  caption="Tick the combinations that your risk policy accepts"
                  cell={(severity, probability, acceptable) => (
                    <Check
                      name={`acceptable.${severity}`}
                      value={probability}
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
      )}
      <Section title="Template">
        <div class="panel stack">
          <p>
            One file holds the item types, link types, risk scales, coverage rules and actions. A change that would
            orphan stored data is refused.
          </p>
          <LinkButton href={`${path}/template`}>Download the template</LinkButton>
          {editable && (
            <Form action={`${path}/template`} class="row filters" upload>
              <Input name="file" label="Template file" type="file" accept=".yaml,.yml,.json" required />
              <Submit tone="plain">Upload and apply</Submit>
            </Form>
          )}
        </div>
      </Section>
    </Page>
  );
}

function glossaryEntry(line: string) {
  const [, term, meaning] = /^(.+?)\s*=\s*(.*)$/.exec(line) ?? /^(.+?):\s*(.*)$/.exec(line) ?? [];
  if (term) return { term, meaning };
  throw new Refusal('invalid_input', `The glossary line ${quote(line)} has no meaning. Write it as: term = meaning.`);
}

const saving = (name: string, notice: string, work: (visit: ProjectVisit) => Promise<void>) =>
  post(
    `/p/:key/settings/${name}`,
    'configure',
    async (visit) => {
      await work(visit);
      return redirect(projectPath(visit.workspace, '/settings'), notice);
    },
    settingsPage,
  );

export const settingsRoutes = [
  get('/p/:key/settings', 'read', settingsPage),
  get(
    '/p/:key/settings/template',
    'read',
    ({
      workspace: {
        graph: { project },
      },
      res,
    }) => void res.attachment(`${project.key}-template.yaml`).send(writeYaml(project.template)),
  ),
  saving('context', 'The context is saved.', ({ workspace, form }) =>
    saveContext(workspace, Number(form.get('stamp')), form.get('name'), {
      intendedUse: form.get('intendedUse'),
      users: form.get('users'),
      environment: form.get('environment'),
      standards: form.lines('standards'),
      glossary: form.lines('glossary').map(glossaryEntry),
    }),
  ),
  saving('matrix', 'The risk matrix is confirmed.', ({ workspace, form }) => {
    const severities = Object.keys(form.under('acceptable.'));
    return confirmMatrix(
      workspace,
      Number(form.get('stamp')),
      Object.fromEntries(severities.map((severity) => [severity, form.all(`acceptable.${severity}`).reverse()])),
    );
  }),
  saving('template', 'The template is applied.', async (visit) =>
    replaceTemplate(visit.workspace, readTemplate((await uploadedFile(visit)).bytes)),
  ),
];
