/** Every stable error code, with the HTTP status that a page answers it with. */
const STATUS = {
  invalid_input: 400,
  invalid_setting: 400,
  invalid_template: 400,
  invalid_file: 400,
  invalid_descriptor: 400,
  invalid_field: 400,
  invalid_link: 400,
  unknown_type: 400,
  wrong_item_type: 400,
  not_allowed_by_action: 400,
  depends_on_skipped: 400,
  text_shortened: 400,
  no_change: 400,
  no_valid_descriptors: 400,
  sign_in_failed: 401,
  signed_out: 401,
  forbidden: 403,
  not_found: 404,
  item_not_found: 404,
  action_not_configured: 404,
  brief_not_found: 404,
  batch_not_found: 404,
  link_expired: 410,
  already_exists: 409,
  already_decided: 409,
  item_archived: 409,
  outdated: 409,
  conflict: 409,
  too_large: 413,
  rate_limited: 429,
  cancelled: 499,
  no_server_model: 501,
  model_auth: 502,
  model_billing: 502,
  model_busy: 502,
  model_failed: 502,
  model_refused: 502,
  model_truncated: 502,
  model_malformed: 422,
  model_timeout: 504,
  database_unavailable: 503,
  internal: 500,
} as const;

export type ErrorCode = keyof typeof STATUS;

/** A failure whose message is written for the caller: the cause, then the way out. Anything else is a bug. */
export class Refusal extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly retryAfterSeconds?: number,
  ) {
    super(message);
  }

  get status(): number {
    return STATUS[this.code];
  }
}

/** Runs `work` and hands back its refusal instead of throwing it, for callers that report every problem at once. */
export function attempt<T>(work: () => T): T | Refusal {
  try {
    return work();
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
}
