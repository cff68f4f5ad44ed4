import { type PGlite, parse, protocol, type QueryOptions } from '@electric-sql/pglite';

const { serialize } = protocol;

/** Like `pg.query`, which plans a statement anew at every call. This keeps each one that it is given, with its plan. */
export function preparedQueries(pg: PGlite) {
  const statements = new Map<string, { name: string; types: number[] }>();

  async function exchange(...messages: Uint8Array[]) {
    const replies = [];
    try {
      for (const message of messages) replies.push(await pg.execProtocolStream(message, { syncToFs: false }));
    } finally {
      await pg.execProtocolStream(serialize.sync(), { syncToFs: false });
    }
    return replies.flat();
  }

  async function prepare(text: string) {
    const name = `prepared_${statements.size}`;
    const described = await exchange(serialize.parse({ name, text }), serialize.describe({ type: 'S', name }));
    const statement = { name, types: parse.parseDescribeStatementResults(described) };
    statements.set(text, statement);
    return statement;
  }

  return async (text: string, params: unknown[], options: QueryOptions): Promise<{ rows: unknown[] }> => {
    const { name, types } = statements.get(text) ?? (await prepare(text));
    const values = params.map((value, at) =>
      value == null ? null : (pg.serializers[types[at] as number] ?? String)(value),
    );
    const replies = await exchange(
      serialize.bind({ statement: name, values }),
      serialize.describe({ type: 'P' }),
      serialize.execute({}),
    );
    return { rows: parse.parseResults(replies, pg.parsers, options)[0]?.rows ?? [] };
  };
}
