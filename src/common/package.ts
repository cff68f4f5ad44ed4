import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

/** A file shipped with Tracegate, wherever the package is installed. */
export const packagePath = (path: string): string => fileURLToPath(new URL(`../../${path}`, import.meta.url));

export const packageText = (path: string): string => readFileSync(packagePath(path), 'utf8');

export const VERSION: string = JSON.parse(packageText('package.json')).version;
