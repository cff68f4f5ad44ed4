import { readdirSync } from 'node:fs';
import { packagePath, packageText } from '../common/package.ts';
import { sha256 } from '../common/text.ts';

const names = readdirSync(packagePath('public'));
const contents = names.map((name) => packageText(`public/${name}`));
const version = sha256(contents.join()).slice(0, 10);

/** The address changes with the files, so that no browser runs an old script on a new page. */
export const asset = (name: string): string => `/assets/${version}/${name}`;

/** A page names them all, so that a slow connection fetches them together and not one import after another. */
export const MODULES = names.filter((name) => name.endsWith('.js'));
