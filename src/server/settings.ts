import type { OidcSettings } from '../identity/company-sign-in.ts';
import type { ModelSettings } from '../runs/model.ts';

export interface Settings {
  port: number;
  host: string;
  publicUrl?: string;
  databaseUrl?: string;
  dataDir: string;
  model?: ModelSettings;
  perMinute: { calls: number; runs: number };
  trustProxy: number | string[];
  allowedOrigins: string[];
  clientDocuments: boolean;
  metricsToken?: string;
  logLevel: string;
  oidc?: OidcSettings;
}

/** The only source of absolute URLs. Nothing is ever built from a request's headers. */
export const publicUrlOf = (settings: Settings, port = settings.port): string =>
  settings.publicUrl ?? `http://localhost:${port}`;
