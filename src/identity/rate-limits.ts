import { setTimeout as sleep } from 'node:timers/promises';
import {
  type RateLimiterAbstract,
  RateLimiterMemory,
  RateLimiterPostgres,
  RateLimiterRes,
} from 'rate-limiter-flexible';
import { Refusal } from '../common/errors.ts';
import type { Database } from '../db/database.ts';

export interface Limit {
  /** Counts an attempt against `key`, and refuses it if that is one too many. */
  take(key: string, count?: number): Promise<void>;
  forget(key: string): Promise<unknown>;
}

function limit(what: string, limiter: RateLimiterAbstract): Limit {
  return {
    async take(key, count = 1) {
      try {
        await limiter.consume(key, count);
      } catch (error) {
        if (!(error instanceof RateLimiterRes)) throw error;
        const seconds = Math.max(1, Math.ceil(error.msBeforeNext / 1000));
        throw new Refusal(
          'rate_limited',
          `Too many ${what} (the limit is ${limiter.points} in ${limiter.duration} s). Try again in ${seconds} s.`,
          seconds,
        );
      }
    },
    forget: (key) => limiter.delete(key),
  };
}

const TURN_EVERY_MS = 50;

/** Runs `work` alone among those with its key, on any replica, given a limit of one. It holds no connection. */
export async function inTurn<T>(one: Limit, key: string, work: () => Promise<T>): Promise<T> {
  const isTaken = (error: unknown) => error instanceof Refusal || Promise.reject(error);
  while (await one.take(key).catch(isTaken)) await sleep(TURN_EVERY_MS);
  return work().finally(() => one.forget(key));
}

/** Tool calls are counted in memory, per replica, to keep them fast. The rest are counted in the database. */
export function createLimits(db: Database, perMinute: { calls: number; runs: number }) {
  const storeClient = {
    query: async ({ text, values }: { text: string; values: unknown[] }) => {
      const rows = await db.driver.query(text, values);
      return { rows, rowCount: rows.length };
    },
  };
  const store = { storeClient, storeType: 'pool', tableName: 'rate_limits', tableCreated: true };
  const shared = (what: string, points: number, duration: number) =>
    limit(what, new RateLimiterPostgres({ ...store, keyPrefix: what, points, duration }));
  return {
    calls: limit('calls', new RateLimiterMemory({ points: perMinute.calls, duration: 60 })),
    runs: shared('model runs', perMinute.runs, 60),
    signInByAddress: shared('sign-in attempts', 60, 60),
    signInByAccount: shared('attempts on this account', 10, 300),
    /** A code is accepted for 90 s, and only once in that time. */
    codeUses: shared('uses of a code', 1, 120),
    /** Held while a refresh token is being exchanged. */
    refreshes: shared('refreshes at once', 1, 5),
    registrations: shared('client registrations', 30, 60),
    signedOutForms: limit('forms', new RateLimiterMemory({ points: 600, duration: 60 })),
    oauthRequests: limit('OAuth requests', new RateLimiterMemory({ points: 600, duration: 60 })),
  };
}

export type Limits = ReturnType<typeof createLimits>;
