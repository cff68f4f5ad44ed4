// The OpenAI Responses API, as far as a client's conversation needs it.
function response(item) {
  const id = `resp_${crypto.randomUUID()}`;
  return [
    { type: 'response.created', response: { id } },
    { type: 'response.output_item.done', item },
    { type: 'response.completed', response: { id, usage: { input_tokens: 10, output_tokens: 10, total_tokens: 20 } } },
  ];
}

export const openAiApi = {
  isTurn: (path) => path === '/v1/responses',
  say: (text) => response({ type: 'message', role: 'assistant', content: [{ type: 'output_text', text }] }),
  call: (call_id, name, input) => response({ type: 'custom_tool_call', call_id, name, input }),
  resultOf({ input }, id) {
    const { output } = input.find(({ type, call_id }) => type === 'custom_tool_call_output' && call_id === id);
    return typeof output === 'string' ? output : output.map(({ text }) => text).join('');
  },
};
