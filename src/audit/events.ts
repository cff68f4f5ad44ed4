/** Every event that the record knows, by its kind. `records/kinds` must declare each, or nothing compiles. */
export const EVENTS = {
  item: ['created', 'changed', 'archived', 'restored'],
  link: ['created', 'removed', 'confirmed'],
  project: ['created', 'changed'],
  action: ['created', 'changed'],
  change: ['undone'],
  baseline: ['created'],
  batch: ['created', 'sealed'],
  proposal: ['accepted', 'dismissed', 'superseded', 'reopened'],
  member: ['invited', 'invitation-withdrawn', 'added', 'changed', 'removed'],
  token: ['created', 'revoked'],
  account: [
    'created',
    'changed',
    'signed-in',
    'sign-in-failed',
    'password-changed',
    'reset-issued',
    'reset',
    'two-step-on',
    'two-step-off',
    'company-linked',
  ],
} as const;

export type Kind = keyof typeof EVENTS;
export type Verb<K extends Kind> = (typeof EVENTS)[K][number];
export type EventName<K extends Kind = Kind> = { [Each in K]: `${Each}.${Verb<Each>}` }[K];

export const kindOf = (event: string): Kind => event.slice(0, event.indexOf('.')) as Kind;

/** The kinds whose entries make up a change, and so say what a project's design and configuration were. */
export const DESIGN_KINDS: readonly Kind[] = ['item', 'link', 'project', 'action', 'change'];
