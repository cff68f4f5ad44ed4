import type { VNode } from 'preact';
import { explain } from '../../operations/failures.ts';
import { renderFragment, renderPage } from '../render.tsx';
import type { Visit } from '../visit.ts';
import { Page } from './layout.tsx';

interface LongWork {
  title: string;
  section: string;
  /** Does the work and returns where to go next. */
  run(report: (message: string) => void): Promise<string>;
  /** What to offer if it fails. */
  wayBack: VNode;
}

const SLOT = '<output class="progress-log">';

/** Sends a page whose last line keeps changing while the work runs. It needs no script, since the page streams. */
export async function sendProgress(visit: Visit, { title, section, run, wayBack }: LongWork): Promise<undefined> {
  const { res, services } = visit;
  const [start, end] = renderPage(
    visit,
    <Page title={title} section={section}>
      <output class="progress-log" />
    </Page>,
  ).split(SLOT);
  const write = (view: VNode) => void res.write(renderFragment(visit, view));
  res
    .type('html')
    .set('X-Accel-Buffering', 'no')
    .write(start + SLOT);
  write(<p class="working">Starting</p>);
  try {
    const next = await run((message) => write(<p class="working">{message}</p>));
    write(
      <p>
        <meta http-equiv="refresh" content={`0; url=${next}`} />
        Done. <a href={next}>Continue</a>
      </p>,
    );
  } catch (error) {
    const { message } = explain(services.log, error, res.locals.requestId);
    write(
      <div class="stack">
        <p class="callout bad" role="alert">
          {message}
        </p>
        {wayBack}
      </div>,
    );
  }
  res.end(end);
  return undefined;
}
