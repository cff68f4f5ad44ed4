// What went wrong at the model provider, and who can mend it. A setting is named only where it can be the cause.
import Anthropic from '@anthropic-ai/sdk';
import { Refusal } from '../common/errors.ts';
import { clip } from '../common/text.ts';

/** An empty balance or a spending limit comes as a plain bad request, and only its words tell. */
const ABOUT_MONEY = /credit balance|usage limits?\b|spend(ing)? limit/i;

export function providerFailure(error: unknown, connected: boolean, apiKey: string): Refusal {
  const {
    status,
    headers,
    error: body,
  } = error instanceof Anthropic.APIError ? error : ({} as Record<string, undefined>);
  const { type, message = 'no detail' } =
    (body as { error?: { type?: string; message?: string } } | undefined)?.error ?? {};
  const detail = clip(message.replaceAll(apiKey, '[key]'), 300).replace(/\.$/, '');

  if (status === 402 || type === 'billing_error' || ABOUT_MONEY.test(message)) {
    return new Refusal(
      'model_billing',
      `The model provider's account is out of credit, or at its spending limit (${detail}). The operator should see to its billing.`,
    );
  }
  if (status === 401 || status === 403) {
    return new Refusal(
      'model_auth',
      `The model provider rejected the server's key (${status}). The operator should check ANTHROPIC_API_KEY.`,
    );
  }
  if (status === 429) {
    const seconds = Number(headers?.get('retry-after')) || undefined;
    return new Refusal(
      'model_busy',
      `The model provider's rate limit was reached (429). Try again in ${seconds ?? 60} s.`,
      seconds,
    );
  }
  if (status === 529 || type === 'overloaded_error') {
    return new Refusal('model_busy', 'The model provider is overloaded (529). Try again shortly.');
  }
  if ((status ?? 0) >= 500 || type === 'api_error' || type === 'timeout_error') {
    return new Refusal('model_busy', `The model provider failed on its side (${status ?? type}). Try again shortly.`);
  }
  if (status) {
    const advice =
      status === 404
        ? 'The operator should check TRACEGATE_MODEL and ANTHROPIC_BASE_URL.'
        : 'The operator can try the route with "tracegate doctor --model".';
    return new Refusal('model_failed', `The model provider answered ${status}: ${detail}. ${advice}`);
  }
  return new Refusal(
    'model_failed',
    connected
      ? "The model's stream broke before the answer was complete. Try again."
      : 'The model provider could not be reached. The operator should check ANTHROPIC_BASE_URL and the network.',
  );
}

export function unfinished(reason: Anthropic.StopReason | null): Refusal {
  if (reason === 'refusal') return new Refusal('model_refused', 'The model refused to answer this brief.');
  if (reason === 'schema_enforcement_failed') {
    return new Refusal(
      'model_malformed',
      "Twice, the model's answer did not fit the format that was asked for. Try again.",
    );
  }
  if (reason === 'max_tokens' || reason === 'model_context_window_exceeded') {
    return new Refusal(
      'model_truncated',
      `The model's answer was truncated at its token limit (${reason}). An admin can lower the action's item limit.`,
    );
  }
  return new Refusal(
    'model_failed',
    `The model stopped before finishing its answer (${reason ?? 'no reason given'}). Try again.`,
  );
}
