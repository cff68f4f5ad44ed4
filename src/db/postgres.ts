import { sql } from 'drizzle-orm';
import { drizzle } from 'drizzle-orm/postgres-js';
import postgres from 'postgres';
import { Refusal } from '../common/errors.ts';
import type { Driver } from './database.ts';
import { refusalFor } from './failures.ts';

// A replica that freezes or loses its network in mid-write would otherwise keep its locks for hours.
// This is no connection parameter, because poolers refuse those that they do not know.
const LIMIT_IDLING = sql`select set_config(name, '5min', true)
  from (values ('idle_in_transaction_session_timeout')) as setting (name) where current_setting(name) = '0'`;

const OPTIONS = {
  max: 10,
  connect_timeout: 5,
  // The default back-off grows to 20 s, which would keep callers waiting long after the server is back.
  backoff: () => 0.1,
  onnotice: () => {},
  connection: { application_name: 'tracegate' },
};

/** A pooler may give each statement another server connection, so none can be prepared or sent behind another. */
const THROUGH_A_POOLER = { prepare: false, max_pipeline: 1 };

/** A pooler greets its clients with a process id of its own making, which is not that of the server behind it. */
async function isPooled(url: string): Promise<boolean> {
  // Under a name of its own, or a restore could take this connection's last moment for a running server.
  const connection = { application_name: 'tracegate probe' };
  const probe = postgres(url, { ...OPTIONS, ...THROUGH_A_POOLER, max: 1, connection });
  try {
    const result = await probe`select pg_backend_pid() as pid`;
    return result[0]?.pid !== result.state.pid;
  } finally {
    await probe.end({ timeout: 5 });
  }
}

/** The first connection failed. The driver's own message could repeat the URL, password and all. */
function cannotConnect(error: unknown): never {
  const { message, code } = error as NodeJS.ErrnoException;
  const option = /(?:unrecognized configuration|unsupported startup) parameter:? "?([\w.-]+)/.exec(message)?.[1];
  if (option) {
    throw new Refusal(
      'invalid_setting',
      `DATABASE_URL has the option "${option}", which neither the driver nor the server knows. Remove it. A pooler needs none.`,
    );
  }
  const cause =
    error instanceof postgres.PostgresError
      ? `the server answered: ${message}`
      : code && code !== 'ERR_INVALID_URL'
        ? `connecting failed (${code})`
        : 'its form or one of its options is not valid';
  throw refusalFor(error) ?? new Refusal('invalid_setting', `DATABASE_URL cannot be used: ${cause}.`);
}

export async function openPostgres(url: string): Promise<Driver> {
  const client = postgres(url, { ...OPTIONS, ...((await isPooled(url).catch(cannotConnect)) && THROUGH_A_POOLER) });
  const orm = drizzle(client, { casing: 'snake_case' });
  return {
    orm,
    beforeLocking: LIMIT_IDLING,
    query: (text, params) => client.unsafe(text, params as never[]),
    tidy: async () => void (await orm.execute(sql`analyze`)),
    close: () => client.end({ timeout: 5 }),
  };
}
