import type { Logger } from 'pino';
import type { Storage } from '../graph/workspace.ts';
import { accessTokenCheck } from '../identity/access-tokens.ts';
import { type Auth, createAuth } from '../identity/auth.ts';
import { Bearers } from '../identity/bearer.ts';
import { CompanySignIn } from '../identity/company-sign-in.ts';
import { createLimits, type Limits } from '../identity/rate-limits.ts';
import { storedSecret } from '../identity/secrets.ts';
import { ServerModel } from '../runs/model.ts';
import { Runner } from '../runs/runner.ts';
import { Metrics } from './metrics.ts';
import type { Settings } from './settings.ts';

/** What a command needs. */
export interface Installation extends Storage {
  publicUrl: string;
}

/** What the server's doors need. */
export interface Services extends Installation {
  settings: Settings;
  log: Logger;
  metrics: Metrics;
  limits: Limits;
  auth: Auth;
  bearers: Bearers;
  /** Seals the secrets that pass through a browser's cookies. */
  cookieSecret: string;
  /** Present when the operator has supplied a model key. */
  runner?: Runner;
  companySignIn?: CompanySignIn;
}

export async function createServices(installation: Installation, settings: Settings, log: Logger): Promise<Services> {
  const { db, publicUrl } = installation;
  const auth = await createAuth(db, { publicUrl, offersDocuments: settings.clientDocuments }, log);
  return {
    ...installation,
    settings,
    log,
    metrics: new Metrics(),
    limits: createLimits(db, settings.perMinute),
    auth,
    bearers: new Bearers(db, accessTokenCheck(publicUrl, await auth.api.getJwks())),
    cookieSecret: await storedSecret(db, 'cookies'),
    runner: settings.model && new Runner(db, new ServerModel(settings.model)),
    companySignIn:
      settings.oidc && new CompanySignIn(settings.oidc, publicUrl, await storedSecret(db, 'company-sign-in')),
  };
}
