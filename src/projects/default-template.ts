import { packageText } from '../common/package.ts';
import { checkTemplate, readYaml } from './template.ts';
import { changesBetween } from './template-merge.ts';
import type { Template } from './template-schema.ts';

/** Before changing a released default, copy it to templates/earlier and raise this. Stored projects then follow. */
export const DEFAULT_VERSION = 2;

/** Newest first. */
export const DEFAULT_VERSIONS = Array.from({ length: DEFAULT_VERSION }, (_each, at) => DEFAULT_VERSION - at);

const parsed = new Map<number, Template>();

export function defaultTemplate(version = DEFAULT_VERSION): Template {
  const name = version === DEFAULT_VERSION ? 'medical-device' : `earlier/medical-device-${version}`;
  const template = parsed.get(version) ?? checkTemplate(readYaml(packageText(`templates/${name}.yaml`)));
  parsed.set(version, template);
  return structuredClone(template);
}

/** The version of the default that a template is most like. */
export function nearestVersion(template: Template): number {
  const distances = DEFAULT_VERSIONS.map((version) => changesBetween(defaultTemplate(version), template).length);
  return DEFAULT_VERSION - distances.indexOf(Math.min(...distances));
}

/** Whether a template was made from `base` or a copy of it: it has most of its item types. */
export function descendsFrom(template: Template, base: Template): boolean {
  const kept = base.itemTypes.filter(({ slug }) => template.itemTypes.some((type) => type.slug === slug));
  return kept.length * 2 > base.itemTypes.length;
}
