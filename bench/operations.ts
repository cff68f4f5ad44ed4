// Everything that is timed at each project size. Each call picks another item, so no answer can come from a cache.
import { newItem, newLink } from '../test/support/mcp.ts';
import { language, seeded } from './generator.ts';
import { callOf, timed } from './measure.ts';

export function operationsOn(site, { key, size, headers }) {
  const random = seeded(size);
  const { sentence, word, words } = language(random);
  const any = (prefix, perTwenty) =>
    `${prefix}-${String(1 + Math.floor((random() * size * perTwenty) / 20)).padStart(3, '0')}`;
  const [need, input] = [() => any('UN', 2), () => any('DI', 7)];
  const tool = (name, args) => timed(callOf({ url: site.url, headers }, name, args));
  const page = (path) => timed({ url: `${site.url}/p/${key}${path}`, headers: { cookie: site.cookie } });
  const answer = (item) =>
    ['a', 'b', 'c', 'd'].flatMap((ref) => [
      newItem(ref, 'design-input', sentence(), { title: words(3) }),
      newLink(ref, 'derives-from', item),
    ]);
  const brief = (slug, item) => tool('get_ai_action_brief', { slug, item });

  async function propose() {
    const item = need();
    const { briefId } = (await brief('derive-design-input', item)).result();
    return tool('propose_item_actions', { briefId, descriptors: answer(item) });
  }
  const batchId = async () => (await propose()).result().batchId;
  async function accept() {
    const form = { cookie: site.cookie, origin: site.url, 'content-type': 'application/x-www-form-urlencoded' };
    return timed({
      url: `${site.url}/p/${key}/changes/${await batchId()}/0/accept`,
      method: 'POST',
      headers: form,
      body: 'position=0&position=1',
    });
  }

  return {
    tool,
    page,
    answer,
    need,
    timings: {
      list_ai_actions: () => tool('list_ai_actions'),
      'brief: derive-design-input': () => brief('derive-design-input', need()),
      'brief: analyze-risks': () => brief('analyze-risks', input()),
      'propose, 8 descriptors': propose,
      accept,
      get_item: () => tool('get_item', { item: input() }),
      'search_items, two words': () => tool('search_items', { query: `${word()} ${word()}` }),
      'search_items, the commonest word': () => tool('search_items', { query: 'alarm' }),
      'search_items, a number': () => tool('search_items', { query: input() }),
      get_project: () => tool('get_project'),
      get_trace_gaps: () => tool('get_trace_gaps'),
      'get_trace_gaps after a change': () => accept().then(() => tool('get_trace_gaps')),
      'get_changes, after an accept': async () => {
        const since = new Date().toISOString();
        await accept();
        return tool('get_changes', { since });
      },
      get_impact: () => tool('get_impact', { item: need() }),
      list_proposal_batches: () => tool('list_proposal_batches', { status: 'pending' }),
      get_proposal_batch: async () => tool('get_proposal_batch', { batchId: await batchId() }),
      'page: overview': () => page(''),
      'page: inbox': () => page('/changes'),
      'page: batch': async () => page(`/changes/${await batchId()}`),
      'page: items': () => page('/items?page=3'),
      'page: search': () => page(`/items?q=${word()}+${word()}`),
      'page: item': () => page(`/items/${input()}`),
      'page: coverage': () => page('/trace'),
      'page: trace matrix': () => page('/trace/matrix?page=3'),
      'page: trace matrix after a change': () => accept().then(() => page('/trace/matrix?page=3')),
      'page: risk matrix': () => page('/trace/risks'),
      'page: action': () => page('/actions/derive-design-input'),
      'page: audit': () => page('/audit?page=3'),
      'page: audit of one item': () => page(`/audit?subject=${input()}`),
      'page: settings': () => page('/settings'),
      'page: members': () => page('/members'),
    },
  };
}
