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
