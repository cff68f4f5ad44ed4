// Sign-in through a company's OpenID Connect provider. A person is known by issuer and subject, never by email.
import { randomUUID } from 'node:crypto';
import { and, eq } from 'drizzle-orm';
import * as oidc from 'openid-client';
import { Refusal } from '../common/errors.ts';
import type { Database } from '../db/database.ts';
import { account } from '../db/schema/auth.ts';
import { type Person, personById } from './people.ts';
import { seal, unseal } from './secrets.ts';

export interface OidcSettings {
  issuer: string;
  clientId: string;
  clientSecret: string;
  name: string;
}

export const COMPANY_CALLBACK_PATH = '/company/callback';

/** Why someone was sent to the provider. */
export type Purpose =
  { to: 'sign-in'; next: string } | { to: 'join'; invitation: string } | { to: 'link'; userId: string };

export interface CompanyIdentity {
  providerId: string;
  accountId: string;
  name?: string;
}

interface Ticket {
  purpose: Purpose;
  verifier: string;
  state: string;
  nonce: string;
}

export class CompanySignIn {
  readonly name: string;
  readonly providerId: string;
  readonly #settings: OidcSettings;
  readonly #callbackUrl: string;
  readonly #secret: string;
  #configuration: oidc.Configuration | undefined;

  constructor(settings: OidcSettings, publicUrl: string, secret: string) {
    this.name = settings.name;
    this.providerId = `oidc:${new URL(settings.issuer).href}`;
    this.#settings = settings;
    this.#callbackUrl = publicUrl + COMPANY_CALLBACK_PATH;
    this.#secret = secret;
  }

  /** Discovered on first use, so that a provider's outage does not stop Tracegate from starting. */
  async #discover(): Promise<oidc.Configuration> {
    const { issuer, clientId, clientSecret } = this.#settings;
    const execute = [
      oidc.enableNonRepudiationChecks,
      ...(issuer.startsWith('http:') ? [oidc.allowInsecureRequests] : []),
    ];
    this.#configuration ??= await oidc
      .discovery(new URL(issuer), clientId, undefined, oidc.ClientSecretBasic(clientSecret), { execute, timeout: 10 })
      .catch(() => {
        throw new Refusal(
          'sign_in_failed',
          'The sign-in provider did not answer as expected. The operator should check TRACEGATE_OIDC_ISSUER.',
        );
      });
    return this.#configuration;
  }

  /** Where to send the browser, and the sealed ticket that it must bring back. */
  async begin(purpose: Purpose): Promise<{ url: string; ticket: string }> {
    const ticket: Ticket = {
      purpose,
      verifier: oidc.randomPKCECodeVerifier(),
      state: oidc.randomState(),
      nonce: oidc.randomNonce(),
    };
    const url = oidc.buildAuthorizationUrl(await this.#discover(), {
      redirect_uri: this.#callbackUrl,
      scope: 'openid profile',
      code_challenge: await oidc.calculatePKCECodeChallenge(ticket.verifier),
      code_challenge_method: 'S256',
      state: ticket.state,
      nonce: ticket.nonce,
    });
    return { url: url.href, ticket: await seal(this.#secret, ticket, 15 * 60) };
  }

  async finish(query: string, sealedTicket: string): Promise<{ purpose: Purpose; identity: CompanyIdentity }> {
    const configuration = await this.#discover();
    try {
      const ticket = await unseal<Ticket>(this.#secret, sealedTicket);
      if (!ticket) throw new Error('The ticket is missing or has expired');
      const checks = { pkceCodeVerifier: ticket.verifier, expectedState: ticket.state, expectedNonce: ticket.nonce };
      const tokens = await oidc.authorizationCodeGrant(configuration, new URL(this.#callbackUrl + query), checks);
      const { sub, name } = tokens.claims() as oidc.IDToken;
      return {
        purpose: ticket.purpose,
        identity: { providerId: this.providerId, accountId: sub, name: name?.toString() },
      };
    } catch {
      throw new Refusal(
        'sign_in_failed',
        `Signing in with ${this.name} was cancelled, expired or could not be verified. Start again.`,
      );
    }
  }
}

export async function bindIdentity(
  db: Database,
  userId: string,
  { providerId, accountId }: CompanyIdentity,
): Promise<void> {
  const bound = await db.orm
    .insert(account)
    .values({ id: randomUUID(), userId, providerId, accountId })
    .onConflictDoNothing()
    .returning();
  if (bound.length === 0)
    throw new Refusal(
      'already_exists',
      'That company account belongs to a Tracegate account already. Sign in with it.',
    );
}

export async function personWithIdentity(db: Database, { providerId, accountId }: CompanyIdentity): Promise<Person> {
  const [row] = await db.orm
    .select()
    .from(account)
    .where(and(eq(account.providerId, providerId), eq(account.accountId, accountId)));
  const person = row && (await personById(db, row.userId));
  if (person) return person;
  throw new Refusal(
    'sign_in_failed',
    'That company account is not linked to anyone here. Open your invitation, or sign in with your password and link it on the Account page.',
  );
}
