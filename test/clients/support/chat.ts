import { randomUUID } from 'node:crypto';
import { startScriptedModel } from './scripted-model.ts';

/** Every string in a value, as a model would read it. */
const stringsIn = (value) => (typeof value === 'string' ? [value] : Object.values(value ?? {}).flatMap(stringsIn));

/** A fresh installation of `client` that knows one server, by a token if there is one. */
export async function setUp(client, app, token) {
  const model = await startScriptedModel(client.api);
  const program = await client.configure({ modelUrl: model.url, mcpUrl: `${app.url}/mcp`, token });
  return { ...program, chat: () => chat(client, model, program.ask('Derive design inputs from the need.')) };
}

/** A conversation in which the test plays the model, and so sees only what the client sends to one. */
async function chat(client, model, running) {
  const { api } = client;
  const nextTurn = () =>
    Promise.race([
      model.nextTurn(),
      running.ended.then((output) => Promise.reject(new Error(`${client.name} ended early: ${output}`))),
    ]);
  let turn = await nextTurn();

  /** Calls a tool by the client's own name for it, and returns the text that comes back. */
  async function use(name, input) {
    const id = `call_${randomUUID().slice(0, 8)}`;
    turn.answer(api.call(id, name, input));
    turn = await nextTurn();
    return api.resultOf(turn.body, id);
  }

  const opening = stringsIn(turn.body).join('\n');
  const tools = await client.findTools({ use, request: () => turn.body });
  return {
    opening,
    tools,
    use,
    call: (tool, args = {}) => use(...client.toolCall(tool, args)),
    /** Gives the final answer, and returns what the user sees. */
    end(words) {
      turn.answer(api.say(words));
      return running.ended;
    },
  };
}
