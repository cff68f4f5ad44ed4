import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { requestProblem } from './messages-api-rules.ts';
import { listening } from './processes.ts';

export const API_KEY = 'sk-ant-test-0123456789abcdef';

const event = (res, data) => res.write(`event: ${data.type}\ndata: ${JSON.stringify(data)}\n\n`);

function begin(res, model) {
  res.writeHead(200, { 'content-type': 'text/event-stream' });
  const usage = { input_tokens: 1200, output_tokens: 1, cache_read_input_tokens: 800 };
  event(res, {
    type: 'message_start',
    message: { id: 'msg_1', type: 'message', role: 'assistant', model, content: [], stop_reason: null, usage },
  });
  event(res, {
    type: 'content_block_start',
    index: 0,
    content_block: { type: 'thinking', thinking: '', signature: '' },
  });
  event(res, { type: 'content_block_stop', index: 0 });
  event(res, { type: 'content_block_start', index: 1, content_block: { type: 'text', text: '' } });
}

const write = (res, text) => event(res, { type: 'content_block_delta', index: 1, delta: { type: 'text_delta', text } });

function refuse(res, status, error, headers = {}) {
  res.writeHead(status, { 'content-type': 'application/json', ...headers });
  res.end(JSON.stringify({ type: 'error', error }));
}

/** Ways for the model to answer. */
export const replies = {
  text:
    (text, stopReason = 'end_turn') =>
    (res, { model }) => {
      begin(res, model);
      for (const piece of text.match(/.{1,200}/gs) ?? []) write(res, piece);
      event(res, { type: 'content_block_stop', index: 1 });
      event(res, { type: 'message_delta', delta: { stop_reason: stopReason }, usage: { output_tokens: 345 } });
      event(res, { type: 'message_stop' });
      res.end();
    },
  answer: (descriptors, summary = 'As asked.') => replies.text(JSON.stringify({ summary, descriptors })),
  status:
    (status, type, headers = { 'retry-after-ms': '5' }) =>
    (res) =>
      refuse(res, status, { type, message: `Refused for ${API_KEY}` }, headers),
  badRequest: (message) => (res) => refuse(res, 400, { type: 'invalid_request_error', message }),
  /** One reply after another, and then the last again. */
  inTurn:
    (...queue) =>
    (res, body) =>
      (queue.length > 1 ? queue.shift() : queue[0])(res, body),
  /** Starts to answer, then hands the stream to `then`. */
  partly:
    (then) =>
    (res, { model }) => {
      begin(res, model);
      write(res, '{"summary": "Half');
      setTimeout(() => then(res), 30);
    },
  overloadedMidway: () => replies.failingMidway('overloaded_error'),
  failingMidway: (type) =>
    replies.partly((res) => {
      event(res, { type: 'error', error: { type, message: 'It failed' } });
      res.end();
    }),
};

/** A loopback server that speaks the Messages API, and refuses what that is documented to refuse. */
export async function startMessagesApi() {
  const api = {
    requests: [],
    reply: replies.answer([]),
    /** Keeps requests waiting until the returned function is called with their reply. */
    hold() {
      const released = new Promise((resolve) => {
        api.release = resolve;
      });
      api.requests = [];
      api.reply = async (res, body) => (await released)(res, body);
      return api.release;
    },
  };
  const server = createServer(async (req, res) => {
    const started = performance.now();
    const request = { path: req.url, headers: req.headers, body: await json(req), abandoned: false };
    api.requests.push(request);
    res.on('close', () => {
      request.abandoned = !res.writableEnded;
    });
    const problem = requestProblem(request.body);
    await (problem ? replies.badRequest(problem) : api.reply)(res, request.body);
    request.ms = performance.now() - started;
  }).unref();
  api.env = { ANTHROPIC_API_KEY: API_KEY, ANTHROPIC_BASE_URL: `http://127.0.0.1:${await listening(server)}` };
  return api;
}
