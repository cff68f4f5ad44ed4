import { createHash, randomBytes } from 'node:crypto';
import { eq } from 'drizzle-orm';
import { EncryptJWT, jwtDecrypt } from 'jose';
import type { Database } from '../db/database.ts';
import { secrets } from '../db/schema/identity.ts';

/** 256 random bits. With that many, a fast hash is enough to store one by. */
export const randomSecret = (): string => randomBytes(32).toString('base64url');

/** A secret made on first use and shared by all replicas. */
export async function storedSecret(db: Database, name: string): Promise<string> {
  await db.orm.insert(secrets).values({ name, value: randomSecret() }).onConflictDoNothing();
  const [row] = await db.orm.select().from(secrets).where(eq(secrets.name, name));
  if (!row) throw new Error(`The secret ${name} was not stored`);
  return row.value;
}

const keyFrom = (secret: string) => createHash('sha256').update(secret).digest();

/** A value that only a holder of `secret` can read or forge, and only for so long. */
export const seal = (secret: string, value: object, seconds: number): Promise<string> =>
  new EncryptJWT({ value })
    .setProtectedHeader({ alg: 'dir', enc: 'A256GCM' })
    .setExpirationTime(`${seconds}s`)
    .encrypt(keyFrom(secret));

export const unseal = <T>(secret: string, sealed: string): Promise<T | undefined> =>
  jwtDecrypt<{ value: T }>(sealed, keyFrom(secret)).then(
    ({ payload }) => payload.value,
    () => undefined,
  );
