import type { Database } from '../db/database.ts';

/**
 * The transaction for any change to accounts, members, links or tokens. These are rare and touch each other's rows, so
 * one at a time is the simplest way to have neither races nor deadlocks among them.
 */
export const accessChange = <T>(db: Database, work: () => Promise<T>): Promise<T> => db.exclusively('access', work);
