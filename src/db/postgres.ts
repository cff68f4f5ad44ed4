import { sql } from 'drizzle-orm';
import { drizzle } from 'drizzle-orm/postgres-js';
import postgres from 'postgres';
import type { Driver } from './database.ts';

// A replica that freezes or loses its network in mid-write would otherwise keep its locks for hours.
// This is no connection parameter, because poolers refuse those that they do not know.
const LIMIT_IDLING = sql`select set_config(name, '5min', true)
  from (values ('idle_in_transaction_session_timeout')) as setting (name) where current_setting(name) = '0'`;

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
    beforeLocking: LIMIT_IDLING,
    query: (text, params) => client.unsafe(text, params as never[]),
    tidy: async () => void (await orm.execute(sql`analyze`)),
    close: () => client.end({ timeout: 5 }),
  };
}
