import Anthropic from '@anthropic-ai/sdk';
import { Refusal } from '../common/errors.ts';
import { clip } from '../common/text.ts';
import type { Brief } from './brief.ts';

export interface ModelSettings {
  apiKey: string;
  baseUrl: string;
  name: string;
  timeoutMs: number;
}

export interface Reply {
  text: string;
  model: string;
  usage: Record<string, number>;
}

const MAX_OUTPUT_TOKENS = 16_000;
const LONGEST_RETRY_WAIT_S = 5;

/** The SDK obeys any Retry-After. A long one is better reported at once than slept through to the deadline. */
const impatientFetch: typeof fetch = async (input, init) => {
  const response = await fetch(input, init);
  if (!(Number(response.headers.get('retry-after')) > LONGEST_RETRY_WAIT_S)) return response;
  const headers = new Headers(response.headers);
  headers.set('x-should-retry', 'false');
  return new Response(response.body, { status: response.status, headers });
};

/** The operator's model, over the Messages API. The key lives in this process's memory and nowhere else. */
export class ServerModel {
  readonly #client: Anthropic;
  readonly #settings: ModelSettings;

  constructor(settings: ModelSettings) {
    this.#settings = settings;
    const { apiKey, baseUrl: baseURL } = settings;
    this.#client = new Anthropic({ apiKey, authToken: null, baseURL, fetch: impatientFetch, logLevel: 'off' });
  }

  get timeoutMs(): number {
    return this.#settings.timeoutMs;
  }

  async answer(
    brief: Brief,
    schema: Record<string, unknown>,
    signal: AbortSignal,
    onText: (length: number) => void,
  ): Promise<Reply> {
    const stream = this.#client.messages.stream(
      {
        model: this.#settings.name,
        max_tokens: MAX_OUTPUT_TOKENS,
        system: [{ type: 'text', text: brief.task, cache_control: { type: 'ephemeral' } }],
        messages: [{ role: 'user', content: brief.text.slice(brief.task.length) }],
        output_config: { effort: 'low', format: { type: 'json_schema', schema } },
      },
      { signal },
    );
    stream.on('text', (_delta, text) => onText(text.length));
    const message = await stream.finalMessage().catch((error: unknown) => {
      throw signal.aborted ? signal.reason : this.#explain(error, stream.response != null);
    });
    if (message.stop_reason !== 'end_turn') throw unfinished(message.stop_reason);
    const counts = Object.entries(message.usage).filter(
      (entry): entry is [string, number] => typeof entry[1] === 'number',
    );
    const text = message.content.map((block) => (block.type === 'text' ? block.text : '')).join('');
    return { text, model: message.model, usage: Object.fromEntries(counts) };
  }

  #explain(error: unknown, connected: boolean): Refusal {
    const {
      status,
      headers,
      error: body,
    } = error instanceof Anthropic.APIError ? error : ({} as Record<string, undefined>);
    const { type, message } = (body as { error?: { type?: string; message?: string } } | undefined)?.error ?? {};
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
    if (status) {
      const detail = clip((message ?? 'no detail').replaceAll(this.#settings.apiKey, '[key]'), 300);
      return new Refusal(
        'model_failed',
        `The model provider answered ${status}: ${detail}. The operator should check TRACEGATE_MODEL and ANTHROPIC_BASE_URL.`,
      );
    }
    return !connected
      ? new Refusal(
          'model_failed',
          'The model provider could not be reached. The operator should check ANTHROPIC_BASE_URL and the network.',
        )
      : new Refusal('model_failed', "The model's stream broke before the answer was complete. Try again.");
  }
}

function unfinished(reason: Anthropic.StopReason | null): Refusal {
  if (reason === 'refusal') return new Refusal('model_refused', 'The model refused to answer this brief.');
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
