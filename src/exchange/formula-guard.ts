// A spreadsheet runs a CSV cell that begins with one of these. An apostrophe in front keeps it text, and is taken off
// again on import. Text that already has apostrophes there gains one more, so that it too comes back unchanged.
export const NEEDS_GUARD = /^'*[=+\-@]/;

export const unguarded = (cell: string): string =>
  cell.startsWith("'") && NEEDS_GUARD.test(cell) ? cell.slice(1) : cell;
