export const AUTH_PATH = '/api/auth';
export const SIGN_IN_PATH = '/sign-in';
export const CONSENT_PATH = '/consent';
export const OAUTH_ERROR_PATH = '/connection-error';
export const MCP_PATH = '/mcp';
export const SERVER_METADATA_PATH = '/.well-known/oauth-authorization-server';
export const RESOURCE_METADATA_PATH = '/.well-known/oauth-protected-resource';

export const issuerOf = (publicUrl: string): string => publicUrl + AUTH_PATH;
export const resourceOf = (publicUrl: string): string => publicUrl + MCP_PATH;

export const isLoopback = (hostname: string): boolean => /^(localhost|127(\.\d{1,3}){3}|\[::1\])$/.test(hostname);

/** The origins that mean this server: PUBLIC_URL and, where that is on this computer, its other names. */
export function originsOf(publicUrl: string): string[] {
  const url = new URL(publicUrl);
  const names = isLoopback(url.hostname) ? ['localhost', '127.0.0.1', '[::1]'] : [];
  return [publicUrl, ...names.map((hostname) => Object.assign(new URL(url), { hostname }).origin)];
}

/** Which of those a client used. It accepts a resource only at the address that it was given. */
export const originUsed = (publicUrl: string, host: string | undefined): string =>
  originsOf(publicUrl).find((origin) => new URL(origin).host === host) ?? publicUrl;
