// Which rows of a scan are records. Where a scan cannot tell, it fails, and the file is then tidied.
import { joinSql, type Sql, sql } from '../../../core/sql.js';
import { isFilled } from './header.js';
import { mayRepeatHeader } from './repeated-header.js';
import type { CsvLayout } from './tidy.js';

/** What `copy` on Windows adds when it joins files. */
export const END_OF_FILE = '\x1A';

/** Ends a scan as DuckDB's own complaints do. */
export const ROW_IN_DOUBT = 'a row may be empty, or a second header';

/** DuckDB skips the columns that a query does not name, so a wider table is judged by this many. */
const CELLS_LOOKED_AT = 8;
const WIDE_FROM_COLUMNS = 24;

/** Whether the first rows or the last give reason to expect one that begins with empty cells. */
function expectsEmptyStarts({ header: { below, syntax }, tail }: CsvLayout): boolean {
  const emptyStart = new RegExp(`[\\r\\n][ \\t"${END_OF_FILE}]*(${syntax.pattern}[ \\t"]*){${CELLS_LOOKED_AT}}`);
  const startsEmpty = (cells: readonly string[]): boolean =>
    cells.length > 1 && !cells.slice(0, CELLS_LOOKED_AT).some(isFilled);
  return emptyStart.test(tail) || below.some(({ cells }) => startsEmpty(cells));
}

export function isRecord(layout: CsvLayout): Sql {
  const { header, columns, isStrict, allowsShortRows } = layout;
  if (isStrict && columns.length > 1) return sql`true`;
  const cells = columns.map((column) => column.value);
  const anyFilled = (some: Sql[]): Sql => sql`ltrim(concat(${joinSql(some)}), ${` \t${END_OF_FILE}`}) <> ''`;
  const inDoubt = sql`error(${ROW_IN_DOUBT})`;
  const looksAtFew = cells.length >= WIDE_FROM_COLUMNS && !allowsShortRows && !expectsEmptyStarts(layout);
  return sql`
    CASE WHEN ${isStrict ? false : mayRepeatHeader(header, cells)} THEN ${inDoubt}
      WHEN cell_0 >= '!' THEN true
      WHEN ${anyFilled(looksAtFew ? cells.slice(0, CELLS_LOOKED_AT) : cells)} THEN true
      ELSE ${looksAtFew ? inDoubt : false} END`;
}
