import writeExcelFile from 'write-excel-file/node';

export const INPUTS = { type: 'design-input' };
export const RISKS = { type: 'risk' };
export const TESTS = { type: 'verification-test' };
export const XLSX = { file: 'book.xlsx' };

export const workbook = (sheets) =>
  writeExcelFile(Object.entries(sheets).map(([sheet, data]) => ({ sheet, data }))).toBuffer();

/** Gives a function that imports one file into a new project. */
export const importerOn = (app) => async (content, options) => {
  const key = await app.project();
  const report = await app.importing(key, content, options);
  const mcp = await app.mcp(key);
  const item = (number) => mcp.call('get_item', { item: number });
  return {
    key,
    report,
    warnings: report.warnings.join('\n'),
    again: (...args) => app.importing(key, ...args),
    item,
    links: async (number) => (await item(number)).links.map(({ from, linkType, to }) => `${from} ${linkType} ${to}`),
    numbers: async () => (await mcp.call('search_items')).items.map(({ number }) => number),
  };
};
