import Anthropic from '@anthropic-ai/sdk';
import { asFreeForm } from '../briefs/answer-schema.ts';
import type { Composed } from '../briefs/compose.ts';
import { type Answer, readAnswer } from '../proposals/answer.ts';
import { providerFailure, unfinished } from './model-failures.ts';

export interface ModelSettings {
  apiKey: string;
  baseUrl: string;
  name: string;
  timeoutMs: number;
}

export interface Reply extends Answer {
  rawAnswer: string;
  model: string;
  usage: Record<string, number>;
}

type Prompt = Pick<Composed, 'task' | 'text'>;

/** The models that have structured outputs but no effort setting. Any other says so when first asked. */
const WITHOUT_EFFORT = /(haiku|sonnet)-4-5/;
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
  #takesEffort: boolean;

  constructor(settings: ModelSettings) {
    this.#settings = settings;
    this.#takesEffort = !WITHOUT_EFFORT.test(settings.name);
    const { apiKey, baseUrl: baseURL } = settings;
    this.#client = new Anthropic({ apiKey, authToken: null, baseURL, fetch: impatientFetch, logLevel: 'off' });
  }

  get timeoutMs(): number {
    return this.#settings.timeoutMs;
  }

  async answer(
    brief: Prompt,
    schema: Record<string, unknown>,
    signal: AbortSignal,
    onText: (length: number) => void,
  ): Promise<Reply> {
    const ask = () => this.#ask(brief, schema, signal, onText);
    const first = await ask();
    // Output that never matched the schema is a matter of chance, and Anthropic's advice is to send again.
    const last = first.stop_reason === 'schema_enforcement_failed' ? await ask() : first;
    if (last.stop_reason !== 'end_turn') throw unfinished(last.stop_reason);

    const usage: Reply['usage'] = {};
    for (const [kind, tokens] of [...new Set([first, last])].flatMap((message) => Object.entries(message.usage))) {
      if (typeof tokens === 'number') usage[kind] = (usage[kind] ?? 0) + tokens;
    }
    const rawAnswer = last.content.map((block) => (block.type === 'text' ? block.text : '')).join('');
    const { summary, descriptors } = readAnswer(rawAnswer);
    return { summary, descriptors: descriptors.map(asFreeForm), rawAnswer, model: last.model, usage };
  }

  async #ask(...[brief, schema, signal, onText]: Parameters<ServerModel['answer']>): Promise<Anthropic.Message> {
    const effort = this.#takesEffort ? 'low' : undefined;
    const stream = this.#client.messages.stream(
      {
        model: this.#settings.name,
        max_tokens: MAX_OUTPUT_TOKENS,
        system: [{ type: 'text', text: brief.task, cache_control: { type: 'ephemeral' } }],
        messages: [{ role: 'user', content: brief.text.slice(brief.task.length) }],
        output_config: { effort, format: { type: 'json_schema', schema } },
      },
      { signal },
    );
    stream.on('text', (_delta, text) => onText(text.length));
    try {
      return await stream.finalMessage();
    } catch (error) {
      if (signal.aborted) throw signal.reason;
      const refusesEffort = effort && error instanceof Anthropic.BadRequestError && /\beffort\b/.test(error.message);
      if (!refusesEffort) throw providerFailure(error, stream.response != null, this.#settings.apiKey);
      this.#takesEffort = false;
      return this.#ask(brief, schema, signal, onText);
    }
  }
}
