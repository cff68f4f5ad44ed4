import { type ComponentChildren, createContext } from 'preact';
import { useContext, useId } from 'preact/hooks';
import { useVisit, type Values } from '../visit.ts';

/** What was typed into the enclosing form, while it is shown again after a refusal. */
const Typed = createContext<Values | undefined>(undefined);

function useRefused(action: string): boolean {
  const { refusal, req } = useVisit();
  return refusal !== undefined && req.method === 'POST' && req.path === action.split('?')[0];
}

interface FormProps {
  action: string;
  class?: string;
  /** Hidden values. These always come from the page, never from the refused post. */
  values?: Record<string, string | number | (string | number)[] | undefined>;
  upload?: boolean;
  children?: ComponentChildren;
}

export function Form({ action, class: kind = 'stack', values = {}, upload, children }: FormProps) {
  const { form } = useVisit();
  const refused = useRefused(action);
  return (
    <form method="post" action={action} class={kind} enctype={upload ? 'multipart/form-data' : undefined}>
      {Object.entries(values).map(([name, given]) =>
        [given ?? []].flat().map((value) => <input type="hidden" name={name} value={value} />),
      )}
      <Typed.Provider value={refused ? form : undefined}>{children}</Typed.Provider>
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
  href,
  tone = 'plain',
  children,
}: {
  href: string;
  tone?: Tone;
  children: ComponentChildren;
}) => (
  <a class={`button ${tone}`} href={href}>
    {children}
  </a>
);

interface FieldProps {
  name: string;
  label: string;
  value?: string | number;
  hint?: string;
  required?: boolean;
  /** Keeps the label for screen readers only. */
  bare?: boolean;
}

function Labelled({
  label,
  hint,
  bare,
  control,
}: Pick<FieldProps, 'label' | 'hint' | 'bare'> & {
  control(ids: { id: string; 'aria-describedby'?: string }): ComponentChildren;
}) {
  const id = useId();
  return (
    <div class="field">
      <label for={id} class={bare ? 'unseen' : undefined}>
        {label}
      </label>
      {control({ id, 'aria-describedby': hint && `${id}-hint` })}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

const useValue = (name: string, value: string | number = '') => useContext(Typed)?.get(name) ?? String(value);

interface InputProps extends FieldProps {
  type?: 'text' | 'email' | 'password' | 'number' | 'search' | 'date' | 'file';
  autocomplete?: string;
  placeholder?: string;
  accept?: string;
  minLength?: number;
}

export function Input({ label, hint, bare, value, type = 'text', ...rest }: InputProps) {
  const shown = useValue(rest.name, value);
  const kept = type === 'password' || type === 'file' ? {} : { value: shown };
  return (
    <Labelled
      {...{ label, hint, bare }}
      control={(ids) => <input {...ids} type={type as 'text'} {...kept} {...rest} />}
    />
  );
}

export function TextArea({
  label,
  hint,
  bare,
  value,
  rows = 3,
  ...rest
}: FieldProps & { rows?: number; class?: string }) {
  const shown = useValue(rest.name, value);
  return (
    <Labelled
      {...{ label, hint, bare }}
      control={(ids) => (
        <textarea {...ids} rows={rows} dir="auto" {...rest}>
          {shown}
        </textarea>
      )}
    />
  );
}

export type Choice = string | readonly [value: string, label: string];
const pairOf = (choice: Choice) => (typeof choice === 'string' ? ([choice, choice] as const) : choice);

export function Select({ label, hint, bare, value, choices, ...rest }: FieldProps & { choices: readonly Choice[] }) {
  const shown = useValue(rest.name, value);
  const options = choices.map(pairOf).map(([each, text]) => (
    <option value={each} selected={each === shown}>
      {text}
    </option>
  ));
  return (
    <Labelled
      {...{ label, hint, bare }}
      control={(ids) => (
        <select {...ids} {...rest}>
          {options}
        </select>
      )}
    />
  );
}

export function Check({
  name,
  label,
  value = 'yes',
  checked = false,
  bare,
  type = 'checkbox',
}: FieldProps & { checked?: boolean; type?: 'checkbox' | 'radio' }) {
  const on = useContext(Typed)?.all(name).includes(String(value)) ?? checked;
  return (
    <label class="check">
      <input type={type as 'checkbox'} name={name} value={value} checked={on} />
      <span class={bare ? 'unseen' : undefined}>{label}</span>
    </label>
  );
}

export const Checks = ({
  name,
  label,
  choices,
  chosen,
}: {
  name: string;
  label: string;
  choices: readonly Choice[];
  chosen: readonly string[];
}) => (
  <fieldset>
    <legend>{label}</legend>
    <div class="row">
      {choices.map(pairOf).map(([value, text]) => (
        <Check name={name} value={value} label={text} checked={chosen.includes(value)} />
      ))}
    </div>
  </fieldset>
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
  ...form
}: FormProps & { summary: ComponentChildren; shortcut?: string }) {
  return (
    <details class="folded" open={useRefused(form.action)}>
      <summary class="button plain" data-key={shortcut}>
        {summary}
      </summary>
      <Form {...form} />
    </details>
  );
}
