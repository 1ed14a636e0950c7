import type { RunReport } from './report.js';

/** Text in quotation marks, with the words before or after it that show it to be a column's name. */
const QUOTED = /(\bcolumn )?"(?:[^"\\]|\\.)*"( as the)?/g;

const withoutCells = (text: string): string =>
  text.replace(QUOTED, (quote, before, after) => (before || after ? quote : '"…"'));

/** A run's notices for a log. Only a notice about a file can quote a cell, and it puts the cell in quotation marks. */
export function loggedNotices({ files, notices }: RunReport): string[] {
  const isAboutFile = (notice: string): boolean => files.some(({ name }) => notice.startsWith(`${name}:`));
  return notices.map((notice) => (isAboutFile(notice) ? withoutCells(notice) : notice));
}
