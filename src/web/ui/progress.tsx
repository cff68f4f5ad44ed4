import type { VNode } from 'preact';
import { explain } from '../../operations/failures.ts';
import { renderFragment, renderPage } from '../render.tsx';
import type { Visit } from '../visit.ts';
import { Page } from './layout.tsx';

interface LongWork {
  title: string;
  section: string;
  /** Does the work, and returns what to show or where to go next. */
  run(report: (message: string) => void): Promise<VNode | string>;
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

/** Sends a page whose last line keeps changing while the work runs. It needs no script, since the page streams. */
export async function sendProgress(visit: Visit, { title, section, run, wayBack }: LongWork): Promise<undefined> {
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
    write(typeof result === 'string' ? <Onward to={result} /> : result);
  } catch (error) {
    const { message } = explain(services.log, error, res.locals.requestId);
    write(
      <>
        <p class="callout bad prose" role="alert">
          {message}
        </p>
        {wayBack()}
      </>,
    );
  }
  res.end(end);
  return undefined;
}
