// A form is acted on once, on whichever replica. Its outcome may hold a session or a token, so it is sealed with the
// request itself, which has a random id in it and is never stored.
import { setTimeout as sleep } from 'node:timers/promises';
import { eq, lt, sql } from 'drizzle-orm';
import { Refusal } from '../common/errors.ts';
import { sha256 } from '../common/text.ts';
import type { Database } from '../db/database.ts';
import { sentForms } from '../db/schema/forms.ts';
import { seal, unseal } from '../identity/secrets.ts';

const KEPT_SECONDS = 24 * 3600;
/** How long after a form was first sent a repeat still waits for its outcome. */
const PATIENCE_SECONDS = 60;
const ASK_EVERY_MS = 100;

const secondsAgo = (seconds: number) => sql`now() - ${seconds} * interval '1 second'`;
const olderThan = (seconds: number) => lt(sentForms.createdAt, secondsAgo(seconds));

/** Does `work`, unless this very request was made before: then it gives that one's outcome. A refusal is not kept. */
export async function once<Outcome extends object>(
  db: Database,
  request: string,
  work: () => Promise<Outcome>,
): Promise<Outcome> {
  const id = sha256(`id ${request}`);
  const itsRow = eq(sentForms.id, id);
  while ((await db.orm.insert(sentForms).values({ id }).onConflictDoNothing().returning()).length === 0) {
    const [first] = await db.orm
      .select({ outcome: sentForms.outcome, overdue: olderThan(PATIENCE_SECONDS) })
      .from(sentForms)
      .where(itsRow);
    const outcome = first?.outcome && (await unseal<Outcome>(request, first.outcome));
    if (outcome) return outcome;
    if (first?.overdue) {
      throw new Refusal(
        'conflict',
        'This form was sent before, and its outcome is not known: it is still being worked on, or the server failed. See whether it took effect before you send it again.',
      );
    }
    await sleep(ASK_EVERY_MS);
  }
  // If either write below fails, the row stays without an outcome, and a repeat is told just that.
  const outcome = await work().catch(async (error: unknown) => {
    // Only a refusal is known to have changed nothing. A lost connection may have followed the commit.
    const overdue = { createdAt: secondsAgo(PATIENCE_SECONDS) };
    const write = error instanceof Refusal ? db.orm.delete(sentForms) : db.orm.update(sentForms).set(overdue);
    await write.where(itsRow).catch(() => {});
    throw error;
  });
  const sealed = await seal(request, outcome, KEPT_SECONDS);
  await db.orm
    .update(sentForms)
    .set({ outcome: sealed })
    .where(itsRow)
    .catch(() => {});
  return outcome;
}

export async function pruneSentForms(db: Database): Promise<void> {
  await db.orm.delete(sentForms).where(olderThan(KEPT_SECONDS));
}
