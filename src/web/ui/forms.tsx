import { randomUUID } from 'node:crypto';
import { type ComponentChildren, createContext } from 'preact';
import { FORM_ID, SHOWN_TO } from '../form/once.ts';
import { useVisit, type Values } from '../visit.ts';

/** Present inside a form that posts. It holds what was sent, while the form is shown again after a refusal. */
export const Posting = createContext<{ refused?: Values } | undefined>(undefined);

export function useRefused(action: string): boolean {
  const { refusal, req } = useVisit();
  return refusal !== undefined && req.method === 'POST' && req.path === action.split('?')[0];
}

export interface FormProps {
  action: string;
  id?: string;
  class?: string;
  /** Hidden values. These always come from the page, never from the refused post. */
  values?: Record<string, string | number | (string | number)[] | undefined>;
  upload?: boolean;
  children?: ComponentChildren;
}

export function Form({ action, id, class: kind = 'stack', values = {}, upload, children }: FormProps) {
  const { form, person } = useVisit();
  const refused = useRefused(action) ? form : undefined;
  const hidden = { [FORM_ID]: randomUUID(), [SHOWN_TO]: person?.id, ...values };
  return (
    <form
      method="post"
      action={action}
      id={id}
      class={kind}
      enctype={upload ? 'multipart/form-data' : undefined}
      // Going back, a browser would put the old typing over a newer base. The script restores the two together.
      autocomplete={person && 'off'}
    >
      {Object.entries(hidden).map(([name, given]) =>
        [given ?? []].flat().map((value) => <input type="hidden" name={name} value={value} />),
      )}
      <Posting.Provider value={{ refused }}>{children}</Posting.Provider>
    </form>
  );
}

type Tone = 'primary' | 'danger' | 'quiet' | 'plain';

export const Submit = ({
  tone = 'primary',
  children,
  ...rest
}: {
  tone?: Tone;
  name?: string;
  value?: string;
  /** The id of its form, if it stands outside that. */
  form?: string;
  children: ComponentChildren;
  'aria-label'?: string;
  'data-key'?: string;
}) => (
  <button type="submit" class={`button ${tone}`} {...rest}>
    {children}
  </button>
);

/** A form that is just one button. */
export const PostButton = ({
  action,
  values,
  tone = 'plain',
  ...rest
}: Pick<FormProps, 'action' | 'values'> & Parameters<typeof Submit>[0]) => (
  <Form action={action} values={values} class="inline">
    <Submit tone={tone} {...rest} />
  </Form>
);

export const LinkButton = ({
  tone = 'plain',
  children,
  ...rest
}: {
  href: string;
  tone?: Tone;
  /** Makes the script forget what was typed into the enclosing form. */
  'data-discard'?: boolean;
  children: ComponentChildren;
}) => (
  <a class={`button ${tone}`} {...rest}>
    {children}
  </a>
);

/** A form that narrows a list through the query string. */
export const Filters = ({
  action,
  label = 'Filter',
  children,
}: {
  action: string;
  label?: string;
  children: ComponentChildren;
}) => (
  <form method="get" action={action} class="row filters">
    {children}
    <Submit tone="plain">{label}</Submit>
  </form>
);

/** A form that stays folded until it is wanted, or until its post is refused. */
export function FoldedForm({
  summary,
  shortcut,
  open,
  ...form
}: FormProps & { summary: ComponentChildren; shortcut?: string; open?: boolean }) {
  const refused = useRefused(form.action);
  return (
    <details class="folded" open={open ?? refused}>
      <summary class="button plain" data-key={shortcut}>
        {summary} {shortcut && <kbd>{shortcut}</kbd>}
      </summary>
      <Form {...form} />
    </details>
  );
}

/** A step that is hard to take back: it first says what will happen. */
export const ConfirmedButton = ({
  label,
  effect,
  children,
  ...form
}: FormProps & { label: string; effect: string }) => (
  <FoldedForm summary={label} open={false} {...form}>
    <p class="effect">{effect}</p>
    <Submit tone="danger">{children}</Submit>
  </FoldedForm>
);
