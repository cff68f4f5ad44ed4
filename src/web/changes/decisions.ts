// The forms of the review page, as decisions.
import { listed, plural } from '../../common/text.ts';
import { type Proposal, reviewPath } from '../../proposals/batch.ts';
import type { Draft } from '../../proposals/drafts.ts';
import { accept, type Decided, dismiss, reopen, type Selection } from '../../review/decide.ts';
import { undoAcceptance } from '../../review/undo.ts';
import { isChanged } from '../form/typed.ts';
import { postedEdit } from '../items/item-fields.tsx';
import { post, redirect } from '../route.ts';
import type { ProjectVisit, Values } from '../visit.ts';
import { batchPage } from './batch.tsx';
import { fieldPrefix } from './card-controls.tsx';

const NOUNS = { create_item: 'new item', update_item: 'edit', create_link: 'link', remove_link: 'link removal' };

function noticeOf(verb: string, { chosen, following, created = [] }: Decided): string {
  const counts = Object.entries(NOUNS).flatMap(([op, noun]) => {
    const { length } = [...chosen, ...following].filter(({ descriptor }: Proposal) => descriptor.op === op);
    return length ? plural(length, noun) : [];
  });
  return `${verb} ${new Intl.ListFormat('en-GB').format(counts)}.${created.length ? ` Created ${listed(created)}.` : ''}`;
}

/** `:card` says which card's form was posted, so that a refusal can show it again as it was typed. */
const decision = (name: string, verb: string, make: (visit: ProjectVisit, selection: Selection) => Promise<Decided>) =>
  post(
    `/p/:key/changes/:batch/:card/${name}`,
    'decide',
    async (visit) => {
      const { form, param, workspace } = visit;
      // A link's own button shares the card's form, so that it carries any edits too.
      const positions = form.all(form.has('only') ? 'only' : 'position').map(Number);
      const decided = await make(visit, { batchId: param('batch'), positions });
      const anchor = `#p${decided.chosen[0]?.card}`;
      return redirect(
        reviewPath(workspace.graph.project.key, param('batch')) + (param('card') === 'all' ? '' : anchor),
        noticeOf(verb, decided),
      );
    },
    batchPage,
  );

const confirmedIn = (form: Values): Record<string, number> =>
  Object.fromEntries(
    form
      .all('confirmed')
      .map((pair) => pair.split(':'))
      .map(([id, revision]) => [id, Number(revision)]),
  );

function editIn(form: Values, { proposal, after }: Draft) {
  const prefix = fieldPrefix(proposal);
  const touched = form.names().some((name) => name.startsWith(prefix) && isChanged(form, name));
  return touched ? postedEdit(form, after, prefix) : undefined;
}

export const decisionRoutes = [
  decision('accept', 'Accepted', ({ workspace, form }, selection) =>
    accept(workspace, { ...selection, confirmed: confirmedIn(form), editOf: (draft) => editIn(form, draft) }),
  ),
  decision('dismiss', 'Dismissed', ({ workspace, form }, selection) =>
    dismiss(workspace, selection, [form.get('quickReason'), form.get('reason').trim()].filter(Boolean).join(': ')),
  ),
  decision('reopen', 'Reopened', ({ workspace }, selection) => reopen(workspace, selection)),
  decision('undo', 'Undid the acceptance of', ({ workspace, form }, { batchId, positions }) =>
    undoAcceptance(workspace, batchId, positions[0] as number, form.get('acceptedAt')),
  ),
];
