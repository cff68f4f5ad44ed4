import { randomBytes } from 'node:crypto';
import { eq } from 'drizzle-orm';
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
