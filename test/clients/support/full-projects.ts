import { defaultTemplate } from '../../../src/projects/default-template.ts';
import { itemTable, unique } from '../../support/tracegate.ts';

/** Clients count characters, bytes or tokens, before or after escaping, so each kind of text meets another limit. */
export const TEXTS = {
  English: (n) => `The pump shall raise the occlusion alarm within ${n} s when the line is blocked. `,
  'quotes and backslashes': (n) => `The alarm log "C:\\a\\${n}" shall hold "A","B","C","D","E","F" or "\\". `,
  Japanese: (n) => `ポンプは輸液ラインの閉塞を検出してから${n}秒以内に警報を発すること。alarm `,
  'Japanese with quotes': (n) => `警報${n}: ${'"高","中","低","赤","黄","青",'.repeat(3)} `,
};

export const LARGEST_BRIEF = { slug: 'derive-design-input', item: 'UN-001' };

const LARGEST_BUDGET = 15_000;

/** A project with the largest budget that a template allows, and more to say about one need than fits in it. */
export async function fullProject(app, sentence) {
  const key = unique('full');
  const template = defaultTemplate();
  template.actions.find(({ slug }) => slug === LARGEST_BRIEF.slug).context.budget = LARGEST_BUDGET;
  await app.command('project create', { key, template: 'template.json' }, JSON.stringify(template));
  const inputs = Array.from({ length: 400 }, (_, n) => [
    `DI-${n + 100}`,
    'design-input',
    sentence(n),
    sentence(n).repeat(10),
  ]);
  await app.importing(key, itemTable([LARGEST_BRIEF.item, 'user-need', 'Alarm', sentence(0).repeat(80)], ...inputs));
  return key;
}
