import { isDeepStrictEqual } from 'node:util';
import { previewOf, takeRequest } from '../../exchange/previews.ts';
import { digestOf, type Preview, runImport } from '../../exchange/run-import.ts';
import { uploadName } from '../../exchange/uploads.ts';
import { takeCookie } from '../cookies.ts';
import { projectPath, withQuery } from '../paths.ts';
import { get, post, redirect } from '../route.ts';
import { Form, LinkButton } from '../ui/forms.tsx';
import { Page } from '../ui/layout.tsx';
import { count } from '../ui/parts.tsx';
import { sendProgress } from '../ui/progress.tsx';
import { type ProjectVisit, useVisit, Values } from '../visit.ts';
import { EXCHANGE } from './exchange.tsx';
import { choicesIn, queryFrom } from './import-choices.ts';
import { Columns, Questions, Settings } from './import-mapping.tsx';
import { Changes, Outcome, Warnings } from './import-preview.tsx';

/** One form, so that Apply sends the choices that are on the screen along with it. */
function ImportForm({ preview }: { preview?: Preview }) {
  const { req } = useVisit();
  return (
    <Form id="import" action={req.originalUrl} values={{ digest: preview?.ready && digestOf(preview.ready.plan) }}>
      {/* Enter presses a form's first button, which must never be Apply. */}
      <button type="submit" hidden />
      {preview && (
        <>
          <Questions questions={preview.questions} />
          <Outcome preview={preview} />
          <Warnings preview={preview} />
          {preview.ready && <Changes plan={preview.ready.plan} />}
          <Columns preview={preview} />
        </>
      )}
      <Settings preview={preview} />
    </Form>
  );
}

const titleOf = async ({ workspace, param }: ProjectVisit) => `Import ${await uploadName(workspace, param('upload'))}`;

async function previewPage(visit: ProjectVisit) {
  const { workspace, param, query } = visit;
  visit.notice = takeCookie(visit, 'notice');
  return sendProgress(visit, {
    title: await titleOf(visit),
    section: EXCHANGE,
    run: async (report) => (
      <ImportForm preview={await previewOf(workspace, param('upload'), choicesIn(query), report)} />
    ),
    wayBack: () => <ImportForm />,
  });
}

async function submit(visit: ProjectVisit) {
  const { workspace, param, form, query, req } = visit;
  const onScreen = queryFrom(form);
  const [choices, previewPath] = [choicesIn(new Values(onScreen)), `${req.path}?${onScreen}`];
  if (!form.has('apply')) return redirect(previewPath);
  if (!isDeepStrictEqual(choices, choicesIn(query)))
    return redirect(
      previewPath,
      'You changed how the file is read, so nothing is imported yet. This is the new preview.',
    );
  return sendProgress(visit, {
    title: await titleOf(visit),
    section: EXCHANGE,
    async run(report) {
      const { principal } = workspace;
      const request = await takeRequest(workspace, param('upload'), choices, report);
      const { ready } = await runImport(workspace, principal.projectId, principal, request, form.get('digest'));
      const counts = {
        created: `${ready?.items.created}`,
        updated: `${ready?.items.updated}`,
        links: `${ready?.links.created}`,
      };
      return redirect(withQuery(`${req.path}/done`, counts));
    },
    wayBack: () => <LinkButton href={previewPath}>See the new preview</LinkButton>,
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
  post('/p/:key/imports/:upload', 'decide', submit),
];
