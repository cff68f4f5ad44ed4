// Keeps an upload's workbook and its last preview for a while, so that turning a page reads and plans nothing again.
import { LRUCache } from 'lru-cache';
import type { Workspace } from '../graph/workspace.ts';
import type { ImportOptions } from './answers.ts';
import { readWorkbook } from './read/read-file.ts';
import type { Workbook } from './read/workbook.ts';
import { type ImportRequest, type Preview, previewImport } from './run-import.ts';
import { loadUpload } from './uploads.ts';

export type Choices = Omit<ImportOptions, 'fileName'>;

interface Opened {
  fileName: string;
  workbook: Workbook;
  last?: { madeFor: string; preview: Preview };
}

/** Room for two large files, or forty small ones. */
const ROWS = { least: 5000, most: 100_000 };
const rowsIn = ({ sheets }: Workbook) => sheets.reduce((sum, { rows }) => sum + rows.length, 0);

const opened = new LRUCache<string, Opened>({
  maxSize: 2 * ROWS.most,
  sizeCalculation: ({ workbook }) => Math.min(ROWS.most, Math.max(ROWS.least, rowsIn(workbook))),
  ttl: 10 * 60_000,
  ttlAutopurge: true,
  updateAgeOnGet: true,
});

const keyOf = ({ principal }: Workspace, upload: string, { encoding, delimiter }: Choices) =>
  JSON.stringify([principal.id, principal.projectId, upload, encoding, delimiter]);

async function open(workspace: Workspace, upload: string, choices: Choices, report: (message: string) => void) {
  const key = keyOf(workspace, upload, choices);
  const known = opened.get(key);
  if (known) return known;
  const { fileName, bytes } = await loadUpload(workspace, upload);
  report(`Reading ${fileName}`);
  const file: Opened = { fileName, workbook: await readWorkbook(bytes, { ...choices, fileName }) };
  opened.set(key, file);
  return file;
}

export async function previewOf(
  workspace: Workspace,
  upload: string,
  choices: Choices,
  onProgress: (message: string) => void,
): Promise<Preview> {
  const file = await open(workspace, upload, choices, onProgress);
  const madeFor = JSON.stringify([workspace.graph.counter, choices]);
  if (file.last?.madeFor === madeFor) return file.last.preview;
  const request = { workbook: file.workbook, options: { ...choices, fileName: file.fileName }, onProgress };
  file.last = { madeFor, preview: await previewImport(workspace.db, workspace.graph, request) };
  return file.last.preview;
}

/** The request that imports an upload, which is then of no more use in memory. */
export async function takeRequest(
  workspace: Workspace,
  upload: string,
  choices: Choices,
  onProgress: (message: string) => void,
): Promise<ImportRequest> {
  const { workbook, fileName } = await open(workspace, upload, choices, onProgress);
  opened.delete(keyOf(workspace, upload, choices));
  return { workbook, options: { ...choices, fileName }, onProgress };
}
