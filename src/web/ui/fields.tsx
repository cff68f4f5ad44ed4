import type { ComponentChildren } from 'preact';
import { useContext, useId } from 'preact/hooks';
import { withPlainLineEnds } from '../../common/validation.ts';
import { baseInput, type FieldValue, isChanged, overlaps } from '../form/typed.ts';
import { useVisit } from '../visit.ts';
import { WordDiff } from './diff.tsx';
import { Posting } from './forms.tsx';

interface FieldProps {
  name: string;
  label: string;
  value?: string | number;
  hint?: string;
  required?: boolean;
  /** Keeps the label for screen readers only. */
  bare?: boolean;
}

const Overlap = ({ theirs, mine }: { theirs: string; mine: string }) => (
  <div class="callout warn">
    <p>Someone else changed this meanwhile, to:</p>
    <p class="prose quoted">{theirs || '(empty)'}</p>
    <p>Saving yours would change theirs like this:</p>
    <p class="prose quoted">
      <WordDiff before={theirs} after={mine} />
    </p>
  </div>
);

/** What a field shows: its present value, or what the person made of it before a refusal. `base` goes beside it. */
function useField(name: string, label: string, present: FieldValue): { shown: string[]; base: ComponentChildren } {
  const { homeless } = useVisit();
  const posting = useContext(Posting);
  const typed = posting?.refused && isChanged(posting.refused, name) ? posting.refused : undefined;
  if (typed) homeless.delete(name);
  const shown = typed?.all(name).map(withPlainLineEnds) ?? [present].flat();
  const base = posting && (
    <>
      <input type="hidden" {...baseInput(name, label, present)} data-typed={typed && 'true'} />
      {typed && overlaps(typed, name, present) && (
        <Overlap theirs={[present].flat().join(', ')} mine={shown.join(', ')} />
      )}
    </>
  );
  return { shown, base };
}

interface LabelledProps extends Pick<FieldProps, 'label' | 'hint' | 'bare'> {
  control(ids: { id: string; 'aria-describedby'?: string }): ComponentChildren;
  children?: ComponentChildren;
}

function Labelled({ label, hint, bare, control, children }: LabelledProps) {
  const id = useId();
  return (
    <div class="field">
      <label for={id} class={bare ? 'unseen' : undefined}>
        {label}
      </label>
      {control({ id, 'aria-describedby': hint && `${id}-hint` })}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
      {children}
    </div>
  );
}

interface InputProps extends FieldProps {
  type?: 'text' | 'email' | 'password' | 'number' | 'search' | 'date' | 'file';
  autocomplete?: string;
  placeholder?: string;
  accept?: string;
  /** The id of a list of suggestions. */
  list?: string;
  minLength?: number;
}

export function Input({ label, hint, bare, value = '', type = 'text', ...rest }: InputProps) {
  const { shown, base } = useField(rest.name, label, String(value));
  const kept = type !== 'password' && type !== 'file' && rest.autocomplete !== 'one-time-code';
  return (
    <Labelled
      {...{ label, hint, bare }}
      control={(ids) => <input {...ids} type={type as 'text'} value={kept ? shown[0] : undefined} {...rest} />}
    >
      {kept && base}
    </Labelled>
  );
}

export function TextArea({
  label,
  hint,
  bare,
  value = '',
  rows = 3,
  ...rest
}: FieldProps & { rows?: number; class?: string }) {
  const { shown, base } = useField(rest.name, label, String(value));
  return (
    <Labelled
      {...{ label, hint, bare }}
      control={(ids) => (
        <textarea {...ids} rows={rows} dir="auto" {...rest}>
          {shown[0]}
        </textarea>
      )}
    >
      {base}
    </Labelled>
  );
}

export type Choice = string | readonly [value: string, label: string];
const pairOf = (choice: Choice) => (typeof choice === 'string' ? ([choice, choice] as const) : choice);

export function Select({ label, hint, bare, value, choices, ...rest }: FieldProps & { choices: readonly Choice[] }) {
  const pairs = choices.map(pairOf);
  const { shown, base } = useField(rest.name, label, String(value ?? pairs[0]?.[0] ?? ''));
  const options = pairs.map(([each, text]) => (
    <option value={each} selected={each === shown[0]}>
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
    >
      {base}
    </Labelled>
  );
}

interface BoxProps extends Pick<FieldProps, 'name' | 'label' | 'bare'> {
  value: string;
  checked: boolean;
  type?: 'checkbox' | 'radio';
}

const Box = ({ label, bare, type = 'checkbox', ...rest }: BoxProps) => (
  <label class="check">
    <input type={type as 'checkbox'} {...rest} />
    <span class={bare ? 'unseen' : undefined}>{label}</span>
  </label>
);

const TICKED = 'yes';

export function Check({ checked, ...box }: Pick<BoxProps, 'name' | 'label' | 'bare' | 'checked'>) {
  const { shown, base } = useField(box.name, box.label, checked ? TICKED : '');
  return (
    <>
      <Box {...box} value={TICKED} checked={shown.includes(TICKED)} />
      {base}
    </>
  );
}

interface ChecksProps extends Pick<BoxProps, 'name' | 'label' | 'type'> {
  choices: readonly Choice[];
  chosen: readonly string[];
}

export function Checks({ name, label, type, choices, chosen }: ChecksProps) {
  const { shown, base } = useField(name, label, chosen);
  return (
    <fieldset>
      <legend>{label}</legend>
      <div class="row">
        {choices.map(pairOf).map(([value, text]) => (
          <Box name={name} type={type} value={value} label={text} checked={shown.includes(value)} />
        ))}
      </div>
      {base}
    </fieldset>
  );
}
