import { randomUUID } from 'node:crypto';
import type { Logger } from 'pino';
import { Refusal } from '../common/errors.ts';
import { refusalFor, withoutParameters } from '../db/failures.ts';

/** Only these parts of an error are logged: drivers and SDKs hang parameters and headers on the rest. */
function loggable(error: unknown) {
  const cause = withoutParameters(error);
  return cause instanceof Error ? { message: cause.message, stack: cause.stack } : { message: String(cause) };
}

/** The one error boundary. The caller's mistakes pass through; ours are logged and reported by reference. */
export function explain(log: Logger, error: unknown, requestId: string = randomUUID()): Refusal {
  const refusal = refusalFor(error);
  if (!refusal || refusal.code === 'database_unavailable') log.error({ requestId, error: loggable(error) }, 'failure');
  return (
    refusal ??
    new Refusal('internal', `Tracegate failed on its side. The operator can find request ${requestId} in the log.`)
  );
}
