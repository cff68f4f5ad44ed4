import type { Item } from '../graph/item.ts';

/** Some tools write identifiers that the ReqIF schema forbids, such as those that begin with a digit. */
export const validIdentifier = (identifier: string): string =>
  identifier
    .replace(/[^\w.-]/g, (character) => `_${character.charCodeAt(0).toString(16)}`)
    .replace(/^(?![A-Za-z_])/, '_');

/** What an item is called in ReqIF: as in the tool it came from, so that an export updates the same object there. */
export const identifierOf = ({ id, origin }: Item): string => validIdentifier(String(origin?.identifier ?? id));
