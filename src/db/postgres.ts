import { sql } from 'drizzle-orm';
import { drizzle } from 'drizzle-orm/postgres-js';
import postgres from 'postgres';
import type { Driver } from './database.ts';

export function openPostgres(url: string): Driver {
  const client = postgres(url, {
    max: 10,
    connect_timeout: 5,
    // The default back-off grows to 20 s, which would keep callers waiting long after the server is back.
    backoff: () => 0.1,
    onnotice: () => {},
    connection: { application_name: 'tracegate' },
  });
  const orm = drizzle(client, { casing: 'snake_case' });
  return {
    orm,
    query: (text, params) => client.unsafe(text, params as never[]),
    tidy: async () => void (await orm.execute(sql`analyze`)),
    close: () => client.end({ timeout: 5 }),
  };
}
