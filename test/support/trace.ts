import { parseHTML } from 'linkedom';
import readExcelFile from 'read-excel-file/node';
import { csv } from './tracegate.ts';
import { textOf } from './web.ts';

/** A table of items from objects, whose keys are its columns. */
export function table(...items) {
  const columns = [...new Set(items.flatMap(Object.keys))];
  return csv([columns, ...items.map((item) => columns.map((column) => item[column] ?? ''))]);
}

export async function allGaps(mcp) {
  const gaps = [];
  for (let cursor = '0'; cursor; ) {
    const page = await mcp.call('get_trace_gaps', { limit: 200, cursor });
    gaps.push(...page.gaps);
    cursor = page.nextCursor;
  }
  return gaps;
}

export const rulesBroken = async (mcp, number) =>
  (await allGaps(mcp)).filter(({ item }) => item === number).map(({ rule }) => rule);

const documentOf = ({ text }) => parseHTML(text).document;
const wordsIn = (element) => textOf(element.innerHTML).trim();

/** The text of each cell of the trace matrix's page, over all its pages. */
export async function matrixOnPage(web, key, page = 1) {
  const document = documentOf(await web.get(`/p/${key}/trace/matrix?page=${page}`));
  const rows = [...document.querySelectorAll('tbody tr')].map((row) => [...row.children].map(wordsIn));
  return document.querySelector('[rel=next]') ? [...rows, ...(await matrixOnPage(web, key, page + 1))] : rows;
}

/** The rows of a report in the workbook, below its headings. */
export async function reportsOf(app, project) {
  const sheets = await readExcelFile(await app.command('export', { project, format: 'xlsx' }));
  return (name) => {
    const [, , headers, ...rows] = sheets.find(({ sheet }) => sheet === name).data;
    return { headers, rows: rows.map((row) => row.map((cell) => (cell ?? '').trim())) };
  };
}

/** For each of the two risk grids, the colour of the cell that each risk is in. */
export async function gridsOnPage(web, key) {
  const grids = [];
  for (const grid of documentOf(await web.get(`/p/${key}/trace/risks`)).querySelectorAll('.risk-grid')) {
    const colours = {};
    for (const link of grid.querySelectorAll('td a')) {
      const listed = documentOf(await web.get(link.getAttribute('href'))).querySelectorAll('#risks .item-number');
      for (const number of listed) colours[number.textContent] = link.parentElement.className;
    }
    grids.push(colours);
  }
  return grids;
}
