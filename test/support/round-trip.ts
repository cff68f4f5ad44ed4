import { expect } from 'vitest';
import { FORMATS } from '../../src/exchange/export/export.ts';
import { contentOf, isSuspect, linkText } from '../../src/graph/item.ts';
import { privateGraph } from '../../src/graph/store.ts';
import { projectByKey } from '../../src/projects/repository.ts';

export async function storedGraph({ db }, key) {
  const graph = await privateGraph(db, (await projectByKey(db, key)).id);
  return {
    items: Object.fromEntries([...graph.items()].map((item) => [item.number, { type: item.type, ...contentOf(item) }])),
    links: [...graph.links()]
      .map((link) => `${linkText(graph, link)}${isSuspect(graph, link) ? ' (suspect)' : ''}`)
      .sort(),
  };
}

/** In each format, an export changes nothing when imported, and gives the same graph in an empty project. */
export async function expectRoundTrips(app, project, prepare) {
  const original = await storedGraph(app, project);
  const [items, links] = [Object.keys(original.items).length, original.links.length];
  for (const format of FORMATS) {
    const file = await app.command('export', { project, format });
    const options = { file: `export.${format}` };
    expect(await app.importing(project, file, options), format).toMatchObject({
      items: { created: 0, updated: 0, unchanged: items },
      links: { created: 0, unchanged: links },
    });
    const empty = await app.project();
    await prepare?.(empty);
    await app.importing(empty, file, options);
    expect(await storedGraph(app, empty), format).toEqual(original);
  }
}
