import { AsyncLocalStorage } from 'node:async_hooks';
import { type SQL, sql } from 'drizzle-orm';
import type { PgDatabase, PgQueryResultHKT, PgTransactionConfig } from 'drizzle-orm/pg-core';
import pLimit, { type LimitFunction } from 'p-limit';

export type Orm = PgDatabase<PgQueryResultHKT>;

export interface Driver {
  orm: Orm;
  /** Run first in a transaction that others may have to wait for. */
  beforeLocking?: SQL;
  /** Plain SQL outside any transaction, for libraries that bring their own. */
  query(text: string, params: unknown[]): Promise<unknown[]>;
  /** Hears of each prepared statement, for a driver to which Drizzle does not pass that on. */
  onPrepared?(text: string): void;
  /** Refreshes statistics and reclaims space, as far as the database does not do so itself. */
  tidy(): Promise<void>;
  close(): Promise<void>;
}

/**
 * The one database handle. The open transaction travels with the async context, so a repository cannot
 * reach past it by mistake, which would hang the embedded database and drain a server's pool.
 */
export class Database {
  readonly #open = new AsyncLocalStorage<Orm>();
  readonly #queues = new Map<string, LimitFunction>();

  constructor(readonly driver: Driver) {}

  get orm(): Orm {
    return this.#open.getStore() ?? this.driver.orm;
  }

  get inTransaction(): boolean {
    return this.#open.getStore() !== undefined;
  }

  /** Starts a transaction, or joins the one already open. */
  transaction<T>(work: () => Promise<T>, config?: PgTransactionConfig): Promise<T> {
    return this.inTransaction ? work() : this.driver.orm.transaction((tx) => this.#open.run(tx, work), config);
  }

  /**
   * A transaction that first waits in this process for the others of its name. If they all waited for a lock in the
   * database instead, each would keep a connection from every other call.
   */
  queued<T>(name: string, work: () => Promise<T>): Promise<T> {
    if (this.inTransaction) return work();
    const inTurn = this.#queues.get(name) ?? pLimit(1);
    this.#queues.set(name, inTurn);
    const { beforeLocking } = this.driver;
    return inTurn(() => this.transaction(() => (beforeLocking ? this.rows(beforeLocking).then(work) : work())));
  }

  /** A transaction that runs alone among those of its name, on all replicas. */
  exclusively<T>(name: string, work: () => Promise<T>): Promise<T> {
    return this.queued(name, () => this.lock(name).then(work));
  }

  /** Reads that all see the same moment. */
  snapshot<T>(work: () => Promise<T>): Promise<T> {
    return this.transaction(work, { isolationLevel: 'repeatable read', accessMode: 'read only' });
  }

  /** Holds a named lock, across replicas, until the open transaction ends. */
  async lock(name: string): Promise<void> {
    await this.orm.execute(sql`select pg_advisory_xact_lock(hashtextextended(${name}, 0))`);
  }

  /** Raw rows, which the two drivers wrap differently. */
  async rows<Row>(query: SQL): Promise<Row[]> {
    const result = (await this.orm.execute(query)) as Row[] | { rows: Row[] };
    return Array.isArray(result) ? result : result.rows;
  }

  /** A handle for libraries that keep one, which still follows the open transaction. */
  get following(): Orm {
    return new Proxy(this.driver.orm, {
      get: (_target, key) => {
        const value: unknown = Reflect.get(this.orm, key);
        return typeof value === 'function' ? value.bind(this.orm) : value;
      },
    });
  }
}

/** A statement built once per handle instead of once per call, for the hot paths. */
export function prepared<Statement extends { getQuery(): { sql: string } }>(
  build: (orm: Orm) => Statement,
): (db: Database) => Statement {
  const built = new WeakMap<Orm, Statement>();
  return ({ orm, driver }) => {
    const known = built.get(orm);
    if (known) return known;
    const statement = build(orm);
    built.set(orm, statement);
    driver.onPrepared?.(statement.getQuery().sql);
    return statement;
  };
}
