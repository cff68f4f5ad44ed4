import type { ComponentChildren } from 'preact';
import type { PastMark, Workspace } from '../../graph/workspace.ts';
import { can, type Permission } from '../../identity/principal.ts';
import { asset, MODULES } from '../assets.ts';
import { projectPath, withQuery } from '../paths.ts';
import { useVisit } from '../visit.ts';
import { Form } from './forms.tsx';
import { Messages } from './messages.tsx';
import { Time } from './parts.tsx';

const SECTIONS: [label: string, path: string, needs: Permission][] = [
  ['Overview', '', 'read'],
  ['Changes', '/changes', 'read'],
  ['Items', '/items', 'read'],
  ['Trace', '/trace', 'read'],
  ['History', '/history', 'read'],
  ['Actions', '/actions', 'read'],
  ['Import and export', '/exchange', 'read'],
  ['Audit record', '/audit', 'read'],
  ['Settings', '/settings', 'read'],
  ['Members', '/members', 'configure'],
];

function Document({ title, class: kind, children }: { title: string; class: string; children: ComponentChildren }) {
  return (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{title} · Tracegate</title>
        <link rel="icon" href={asset('icon.svg')} />
        <link rel="stylesheet" href={asset('app.css')} />
        {MODULES.map((name) => (
          <link rel="modulepreload" href={asset(name)} />
        ))}
        <script type="module" src={asset('app.js')} />
      </head>
      <body class={kind} data-posted={useVisit().refusal && useVisit().req.method === 'POST' ? '' : undefined}>
        {children}
      </body>
    </html>
  );
}

const Brand = () => (
  <a class="brand" href="/">
    <img src={asset('icon.svg')} alt="" width="22" height="22" />
    Tracegate
  </a>
);

function ProjectNav({ workspace, section }: { workspace: Workspace; section?: string }) {
  const { name, sample } = workspace.graph.project;
  return (
    <>
      <p class="project-name">
        {name} {sample && <span class="tag">Sample data</span>}
      </p>
      <nav aria-label="Project">
        {SECTIONS.filter(([, , needs]) => can(workspace.principal, needs)).map(([label, path]) => (
          <a href={projectPath(workspace, path)} aria-current={label === section ? 'page' : undefined}>
            {label}
          </a>
        ))}
      </nav>
    </>
  );
}

function BaselineBanner({ workspace: { graph }, baseline }: { workspace: Workspace; baseline: PastMark }) {
  const { req } = useVisit();
  return (
    <p class="callout warn baseline-banner">
      This is the baseline{' '}
      <strong>
        <bdi>{baseline.name}</bdi>
      </strong>{' '}
      of <Time at={baseline.createdAt} />, not the present.{' '}
      <a href={req.path.replace(/(?<=^\/p\/[^/]+)\/at\/[^/]+/, '')}>See this page as it is now</a>, or{' '}
      <a href={withQuery(projectPath({ graph }, '/history/compare'), { since: baseline.name })}>
        what has changed since
      </a>
      .
    </p>
  );
}

interface PageProps {
  title: string;
  /** The entry to mark in the navigation. The title, unless given. */
  section?: string;
  heading?: ComponentChildren;
  lead?: ComponentChildren;
  actions?: ComponentChildren;
  children?: ComponentChildren;
}

/** A page for someone who is signed in. */
export function Page({ title, section = title, heading = title, lead, actions, children }: PageProps) {
  const { person, workspace } = useVisit();
  const current = (label: string) => (label === section ? 'page' : undefined);
  return (
    <Document title={workspace?.baseline ? `${title} at ${workspace.baseline.name}` : title} class="app">
      <a class="skip" href="#content">
        Skip to content
      </a>
      <header class="sidebar">
        <Brand />
        {workspace && <ProjectNav workspace={workspace} section={section} />}
        <nav aria-label="Account" class="account-nav">
          <a href="/" aria-current={current('Projects')}>
            Projects
          </a>
          {person?.instanceAdmin && (
            <a href="/admin" aria-current={current('People')}>
              People
            </a>
          )}
          <a href="/account" aria-current={current('Account')}>
            Account
          </a>
          <Form action="/sign-out" class="inline">
            <button type="submit" title={person?.email}>
              Sign out
            </button>
          </Form>
        </nav>
      </header>
      <main id="content">
        {workspace?.baseline && <BaselineBanner workspace={workspace} baseline={workspace.baseline} />}
        <Messages />
        <div class="page-head">
          <div>
            <h1>{heading}</h1>
            {lead && <p class="lead">{lead}</p>}
          </div>
          {actions && <div class="row">{actions}</div>}
        </div>
        {children}
      </main>
    </Document>
  );
}

/** A single question on a page of its own: signing in, joining, consenting. */
export function Dialog({ title, children }: { title: string; children?: ComponentChildren }) {
  return (
    <Document title={title} class="dialog">
      <main>
        <Brand />
        <div class="panel stack">
          <h1>{title}</h1>
          <Messages />
          {children}
        </div>
      </main>
    </Document>
  );
}
