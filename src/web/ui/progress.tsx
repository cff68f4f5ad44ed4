import type { VNode } from 'preact';
import { explain } from '../../server/failures.ts';
import { renderFragment, renderPage } from '../render.tsx';
import type { Redirect } from '../route.ts';
import type { Visit } from '../visit.ts';
import { Page } from './layout.tsx';

interface LongWork<Result> {
  title: string;
  section: string;
  /** Does the work, and returns what to show or where to go next. */
  run(report: (message: string) => void): Promise<Result>;
  /** What to offer if it fails. */
  wayBack(): VNode;
}

const SLOT = '<div class="progress-log">';

const Onward = ({ to }: { to: string }) => (
  <p>
    <meta http-equiv="refresh" content={`0; url=${to}`} />
    Done. <a href={to}>Continue</a>
  </p>
);

/**
 * Sends a page whose last line keeps changing while the work runs. It needs no script, since the page streams.
 * A failure is shown, and then thrown as a refusal.
 */
export async function sendProgress<Result extends VNode | Redirect>(
  visit: Visit,
  { title, section, run, wayBack }: LongWork<Result>,
): Promise<Result> {
  const { res, services } = visit;
  const [start, end] = renderPage(
    visit,
    <Page title={title} section={section}>
      <div class="progress-log" />
    </Page>,
  ).split(SLOT);
  const write = (view: VNode) => void res.write(renderFragment(visit, <div class="stack">{view}</div>));
  const report = (message: string) => write(<output class="working">{message}</output>);
  res
    .type('html')
    .set('X-Accel-Buffering', 'no')
    .write(start + SLOT);
  report('Starting');
  try {
    const result = await run(report);
    write('redirect' in result ? <Onward to={result.redirect} /> : result);
    return result;
  } catch (error) {
    const refusal = explain(services.log, error, res.locals.requestId);
    write(
      <>
        <p class="callout bad prose" role="alert">
          {refusal.message}
        </p>
        {wayBack()}
      </>,
    );
    throw refusal;
  } finally {
    res.end(end);
  }
}
