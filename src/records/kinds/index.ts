import type { Kind } from '../../audit/events.ts';
import { accountRecords, memberRecords, tokenRecords } from './access.ts';
import { actionRecords, projectRecords } from './configuration.ts';
import { itemRecords, linkRecords } from './graph.ts';
import { baselineRecords, changeRecords } from './history.ts';
import type { RecordKind } from './kind.ts';
import { batchRecords, proposalRecords } from './proposals.ts';

export const KINDS: { [K in Kind]: RecordKind<K> } = {
  item: itemRecords,
  link: linkRecords,
  batch: batchRecords,
  proposal: proposalRecords,
  change: changeRecords,
  baseline: baselineRecords,
  project: projectRecords,
  action: actionRecords,
  member: memberRecords,
  token: tokenRecords,
  account: accountRecords,
};
