import { promisify } from 'node:util';
import { gunzip, gzip } from 'node:zlib';
import { and, eq, lt, sql } from 'drizzle-orm';
import { Refusal } from '../common/errors.ts';
import { isUuid, sha256 } from '../common/text.ts';
import type { Database } from '../db/database.ts';
import { uploads } from '../db/schema/uploads.ts';
import type { Workspace } from '../graph/workspace.ts';

export interface Upload {
  fileName: string;
  bytes: Buffer;
}

/** The id follows from the file and its sender, so a file that is sent twice is stored once. */
export async function saveUpload({ db, principal }: Workspace, { fileName, bytes }: Upload): Promise<string> {
  const about = { projectId: principal.projectId, userId: principal.id, fileName };
  const digest = sha256(JSON.stringify(about) + sha256(bytes));
  const gzipped = await promisify(gzip)(bytes, { level: 1 });
  // The database writes any 32 hexadecimal digits as a UUID.
  const [saved] = await db.orm
    .insert(uploads)
    .values({ ...about, id: digest.slice(0, 32), gzipped })
    .onConflictDoUpdate({ target: uploads.id, set: { createdAt: sql`now()` } })
    .returning({ id: uploads.id });
  return saved?.id as string;
}

/** Picks one of the caller's own uploads. */
const own = ({ principal }: Workspace, id: string) =>
  isUuid(id)
    ? and(eq(uploads.id, id), eq(uploads.projectId, principal.projectId), eq(uploads.userId, principal.id))
    : sql`false`;

const gone = () => new Refusal('not_found', 'That upload is gone: files are kept for a day. Upload it again.');

export async function uploadName(workspace: Workspace, id: string): Promise<string> {
  const [row] = await workspace.db.orm.select({ fileName: uploads.fileName }).from(uploads).where(own(workspace, id));
  if (!row) throw gone();
  return row.fileName;
}

export async function loadUpload(workspace: Workspace, id: string): Promise<Upload> {
  const [row] = await workspace.db.orm.select().from(uploads).where(own(workspace, id));
  if (!row) throw gone();
  return { fileName: row.fileName, bytes: await promisify(gunzip)(row.gzipped) };
}

export async function pruneUploads(db: Database): Promise<void> {
  await db.orm.delete(uploads).where(lt(uploads.createdAt, sql`now() - interval '1 day'`));
}
