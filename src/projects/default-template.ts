import { packageText } from '../common/package.ts';
import { checkTemplate, readYaml } from './template.ts';
import type { Template } from './template-schema.ts';

/** Raise this with any change to the default template, which then reaches stored projects. A test checks that. */
export const DEFAULT_VERSION = 2;

let parsed: Template | undefined;

export function defaultTemplate(): Template {
  parsed ??= checkTemplate(readYaml(packageText('templates/medical-device.yaml')));
  return structuredClone(parsed);
}

/** Whether a template was made from `base` or a copy of it: it has most of its item types. */
export function descendsFrom(template: Template, base: Template): boolean {
  const kept = base.itemTypes.filter(({ slug }) => template.itemTypes.some((type) => type.slug === slug));
  return kept.length * 2 > base.itemTypes.length;
}
