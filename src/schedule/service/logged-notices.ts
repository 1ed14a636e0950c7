import { counted, quoted } from '../../core/words.js';
import type { UnreadableCells } from '../../files/read/findings.js';
import type { RunReport } from '../../runs/report.js';
import type { Home } from '../../store/home.js';

const COLUMN_NAME = /\bcolumn "(?:[^"\\]|\\.)*"/g;

/** Only a notice about a file can quote a cell, and it puts the cell in quotation marks. */
function mayQuoteCell(notice: string, files: RunReport['files']): boolean {
  return notice.replace(COLUMN_NAME, '').includes('"') && files.some(({ name }) => notice.startsWith(`${name}:`));
}

/** A run's notices for a log. An unreadable cell is named by its place, and other notices that quote one are counted. */
export function loggedNotices(home: Home, { id, files, notices }: RunReport): string[] {
  const parsed = home.steps.checkpoints<{ unreadable?: UnreadableCells[] }>(id, 'parse');
  const unreadable = files.flatMap(({ name }, position) =>
    (parsed[position]?.facts.unreadable ?? []).map(
      ({ column, cells, line }) =>
        `${name}:${line}: ${counted(cells, 'cell')} in column ${quoted(column)} cannot be read.`,
    ),
  );
  const logged = [...notices.filter((notice) => !mayQuoteCell(notice, files)), ...unreadable];
  const others = notices.length - logged.length;
  return others > 0 ? [...logged, `"daybook show ${id}" has ${counted(others, 'more note')}.`] : logged;
}
