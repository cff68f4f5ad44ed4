// The Gemini API, as far as a client's conversation needs it.
const content = (part) => ({
  candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }],
  usageMetadata: { promptTokenCount: 10, candidatesTokenCount: 10, totalTokenCount: 20 },
});

export const geminiApi = {
  isTurn: (path) => path.includes(':streamGenerateContent'),
  /** Before a conversation, Gemini CLI asks a small model which large one should take it. */
  aside: (path) =>
    path.endsWith(':generateContent') &&
    content({ text: JSON.stringify({ complexity_reasoning: 'It takes several steps.', complexity_score: 80 }) }),
  say: (text) => [content({ text })],
  call: (id, name, args) => [content({ functionCall: { id, name, args } })],
  resultOf({ contents }, id) {
    const { functionResponse } = contents
      .flatMap(({ parts }) => parts)
      .find((part) => part.functionResponse?.id.endsWith(id));
    return functionResponse.response.output ?? functionResponse.response.error;
  },
};
