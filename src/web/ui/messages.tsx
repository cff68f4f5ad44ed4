import { SIGN_IN_PATH } from '../../identity/endpoints.ts';
import { labelIn } from '../form/typed.ts';
import { useVisit } from '../visit.ts';
import { Callout, Copyable } from './parts.tsx';

/** What was typed into a refused form that the page no longer has. */
function Homeless() {
  const { homeless, form } = useVisit();
  const names = [...homeless].filter((name) => form.get(name).trim());
  if (names.length === 0) return null;
  return (
    <div class="callout warn typed">
      <p>What you typed was not saved. Here it is:</p>
      {names.map((name) => {
        const label = labelIn(form, name) ?? name;
        return (
          <div class="field">
            <strong>{label}</strong>
            <Copyable label={`${label}, as you typed it`} text={form.all(name).join('\n')} />
          </div>
        );
      })}
    </div>
  );
}

export function Messages() {
  const { notice, refusal, secret } = useVisit();
  return (
    <>
      <div id="messages" aria-live="polite">
        {refusal && (
          <p class="callout bad" role="alert">
            {refusal.message}
            {refusal.code === 'signed_out' && (
              <>
                {' '}
                <a href={SIGN_IN_PATH} target="_blank" rel="noopener">
                  Sign in in a new tab
                </a>
                , then send this again.
              </>
            )}
          </p>
        )}
        {notice && <p class="callout good">{notice}</p>}
      </div>
      <Homeless />
      {secret && (
        <Callout tone="good">
          <p>{secret.advice}</p>
          <Copyable label={secret.label} text={secret.text} />
        </Callout>
      )}
    </>
  );
}
