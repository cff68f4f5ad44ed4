// The only reader of the environment.
import { isIP } from 'node:net';
import { resolve } from 'node:path';
import { z } from 'zod';
import { parse } from './common/validation.ts';
import { isLoopback } from './identity/endpoints.ts';
import type { Settings } from './server/settings.ts';

const whole = (least: number, most: number) => {
  const message = `must be a whole number from ${least} to ${most}`;
  return z.coerce.number(message).int(message).min(least, message).max(most, message);
};

const webUrl = z.url({
  protocol: /^https?$/,
  abort: true,
  error: 'must be a URL such as https://tracegate.example.com',
});
const secureUrl = webUrl.refine(
  (url) => new URL(url).protocol === 'https:' || isLoopback(new URL(url).hostname),
  'must be https unless it is localhost, because passwords and tokens would cross the network unencrypted and hosted clients refuse plain http. Put a TLS proxy in front',
);
const origin = secureUrl
  .refine(
    (url) => `${new URL(url).origin}/` === new URL(url).href,
    'must be a scheme and host alone, with no path (so no /mcp)',
  )
  .transform((url) => new URL(url).origin);

const list = z.string().transform((text) => text.split(',').map((part) => part.trim()));

const isProxy = (text: string) =>
  ['loopback', 'uniquelocal'].includes(text) || isIP(text.replace(/\/\d{1,3}$/, '')) > 0;

const proxies = list
  .refine(
    (parts) => /^\d$/.test(parts.join()) || parts.every(isProxy),
    'must be a count of proxies, or a list of addresses, subnets, "loopback" or "uniquelocal"',
  )
  .transform((parts) => (parts.every(isProxy) ? parts : Number(parts[0])));

const OIDC_VARIABLES = ['TRACEGATE_OIDC_ISSUER', 'TRACEGATE_OIDC_CLIENT_ID', 'TRACEGATE_OIDC_CLIENT_SECRET'] as const;

const variables = z
  .object({
    PORT: whole(0, 65_535).default(3000),
    HOST: z.string().default('127.0.0.1'),
    PUBLIC_URL: origin.optional(),
    DATABASE_URL: z
      .string()
      .regex(/^postgres(ql)?:\/\//, 'must begin with postgres://')
      .optional(),
    TRACEGATE_DATA_DIR: z.string().default('.tracegate'),
    ANTHROPIC_API_KEY: z.string().optional(),
    ANTHROPIC_BASE_URL: webUrl.default('https://api.anthropic.com'),
    TRACEGATE_MODEL: z.string().default('claude-sonnet-5-6'),
    TRACEGATE_RUN_TIMEOUT_MS: whole(1, 3_600_000).default(55_000),
    TRACEGATE_RATE_LIMIT: whole(1, 2e9).default(600),
    TRACEGATE_RUN_RATE_LIMIT: whole(1, 2e9).optional(),
    TRACEGATE_TRUST_PROXY: proxies.default(0),
    TRACEGATE_ALLOWED_ORIGINS: list.pipe(z.array(origin)).default([]),
    TRACEGATE_CLIENT_DOCUMENTS: z.stringbool('must be true or false').default(false),
    TRACEGATE_METRICS_TOKEN: z.string().min(16, 'must have at least 16 characters').optional(),
    TRACEGATE_LOG_LEVEL: z.enum(['silent', 'error', 'warn', 'info']).default('info'),
    TRACEGATE_OIDC_ISSUER: secureUrl.optional(),
    TRACEGATE_OIDC_CLIENT_ID: z.string().optional(),
    TRACEGATE_OIDC_CLIENT_SECRET: z.string().optional(),
    TRACEGATE_OIDC_NAME: z.string().default('your company account'),
  })
  .superRefine((env, context) => {
    const missing = OIDC_VARIABLES.filter((name) => !env[name]);
    if (missing.length === OIDC_VARIABLES.length) return;
    for (const name of missing)
      context.addIssue({ code: 'custom', path: [name], message: 'is needed for company sign-in' });
  });

/** Unless set on its own, the limit on model runs is this fraction of the limit on calls. */
const CALLS_PER_RUN = 30;

export function readSettings(environment: NodeJS.ProcessEnv = process.env): Settings {
  const given = Object.fromEntries(Object.entries(environment).filter(([, value]) => value?.trim()));
  const env = parse(variables, given, 'invalid_setting');
  const [issuer, clientId, clientSecret] = OIDC_VARIABLES.map((name) => env[name]);
  return {
    port: env.PORT,
    host: env.HOST,
    publicUrl: env.PUBLIC_URL,
    databaseUrl: env.DATABASE_URL,
    dataDir: resolve(env.TRACEGATE_DATA_DIR),
    model: env.ANTHROPIC_API_KEY
      ? {
          apiKey: env.ANTHROPIC_API_KEY.trim(),
          baseUrl: env.ANTHROPIC_BASE_URL,
          name: env.TRACEGATE_MODEL,
          timeoutMs: env.TRACEGATE_RUN_TIMEOUT_MS,
        }
      : undefined,
    perMinute: {
      calls: env.TRACEGATE_RATE_LIMIT,
      runs: env.TRACEGATE_RUN_RATE_LIMIT ?? Math.ceil(env.TRACEGATE_RATE_LIMIT / CALLS_PER_RUN),
    },
    trustProxy: env.TRACEGATE_TRUST_PROXY,
    allowedOrigins: env.TRACEGATE_ALLOWED_ORIGINS,
    clientDocuments: env.TRACEGATE_CLIENT_DOCUMENTS,
    metricsToken: env.TRACEGATE_METRICS_TOKEN,
    logLevel: env.TRACEGATE_LOG_LEVEL,
    oidc:
      issuer && clientId && clientSecret
        ? { issuer, clientId, clientSecret, name: env.TRACEGATE_OIDC_NAME }
        : undefined,
  };
}
