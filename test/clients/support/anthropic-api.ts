// The Anthropic Messages API, as far as a client's conversation needs it.
const message = (content_block, delta, stop_reason) => [
  {
    type: 'message_start',
    message: {
      id: `msg_${crypto.randomUUID()}`,
      type: 'message',
      role: 'assistant',
      model: 'scripted',
      content: [],
      usage: { input_tokens: 10, output_tokens: 1 },
    },
  },
  { type: 'content_block_start', index: 0, content_block },
  { type: 'content_block_delta', index: 0, delta },
  { type: 'content_block_stop', index: 0 },
  { type: 'message_delta', delta: { stop_reason }, usage: { output_tokens: 10 } },
  { type: 'message_stop' },
];

export const anthropicApi = {
  isTurn: (path, { tools }) => /^\/v1\/messages(\?|$)/.test(path) && tools?.length > 0,
  say: (text) => message({ type: 'text', text: '' }, { type: 'text_delta', text }, 'end_turn'),
  call: (id, name, input) =>
    message(
      { type: 'tool_use', id, name, input: {} },
      { type: 'input_json_delta', partial_json: JSON.stringify(input) },
      'tool_use',
    ),
  resultOf({ messages }, id) {
    const { content } = messages.flatMap(({ content }) => content).find(({ tool_use_id }) => tool_use_id === id);
    return typeof content === 'string' ? content : content.map(({ text }) => text ?? '').join('');
  },
};
