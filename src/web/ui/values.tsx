import { excerpt, type Value } from '../../history/values.ts';
import { WordDiff } from './diff.tsx';
import { count, Facts, Tag } from './parts.tsx';

const MOST_VALUES = 40;
const MOST_CHARACTERS = 5000;

function Shown({ value }: { value: Value }) {
  const { before, after, shortened } = excerpt(value, MOST_CHARACTERS);
  return (
    <>
      {/* Only a change is coloured. A first text, or the last of something that is gone, is just text. */}
      <bdi>
        {before === undefined || after === undefined ? (after ?? before) : <WordDiff before={before} after={after} />}
      </bdi>{' '}
      {shortened && <Tag>Shortened: the audit export has all of it</Tag>}
    </>
  );
}

/** The values that a change touched, with word diffs. */
export const ChangedValues = ({ values }: { values: Value[] }) => (
  <>
    <Facts facts={values.slice(0, MOST_VALUES).map((value) => [value.label, <Shown value={value} />])} />
    {values.length > MOST_VALUES && <p class="muted">The audit export has all {count(values.length)} values.</p>}
  </>
);
