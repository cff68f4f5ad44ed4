import { pruneUploads } from '../exchange/uploads.ts';
import { pruneAuthRows } from '../identity/prune.ts';
import { pruneBriefs } from '../proposals/brief-records.ts';
import { pruneRuns } from '../runs/leases.ts';
import { explain } from './failures.ts';
import { pruneSentForms } from './sent-forms.ts';
import type { Services } from './services.ts';

const FLUSH_EVERY_MS = 10_000;
const PRUNE_EVERY_MS = 3_600_000;

/** Starts the server's periodic work, and returns what stops it. */
export async function startHousekeeping({ db, bearers, log }: Services): Promise<() => Promise<void>> {
  const logged = (work: () => Promise<void>) => () => work().catch((error) => void explain(log, error));
  const flush = logged(() => bearers.flush());
  const prune = logged(async () => {
    for (const each of [pruneBriefs, pruneRuns, pruneUploads, pruneSentForms, pruneAuthRows]) await each(db);
  });
  await prune();
  const timers = [setInterval(flush, FLUSH_EVERY_MS), setInterval(prune, PRUNE_EVERY_MS)];
  return () => {
    for (const timer of timers) clearInterval(timer);
    return flush();
  };
}
