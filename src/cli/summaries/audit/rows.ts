import { plural } from '../../../core/words.js';
import type { TableDifference } from '../../../files/compare.js';
import { cell, count, printable, style, table } from '../../text.js';

/** A row for each table, under the names of the two sides. */
export function describeTableCounts(tables: readonly TableDifference[], sides: readonly [string, string]): string {
  const rows = tables.map(({ table, before, after, removed, added }) => [
    table,
    ...[before, after, removed, added].map((rows) => (rows === null ? '' : count(rows))),
  ]);
  return table(['Table', ...sides, ...sides.map((side) => `Only ${side.toLowerCase()}`)], rows);
}

export function describeDifferingRows(difference: TableDifference, sides: readonly [string, string]): string {
  const [first] = difference.rows;
  if (!first) return '';
  const columns = Object.keys(first.row);
  const rows = difference.rows.map(({ change, row }) => [
    sides[change === 'removed' ? 0 : 1].toLowerCase(),
    ...columns.map((name) => cell(row[name])),
  ]);
  const hidden = difference.removed + difference.added - rows.length;
  const more = hidden > 0 ? [`… and ${plural(hidden, 'more row')}; see --limit.`] : [];
  return [style('bold', printable(difference.table)), table(['', ...columns], rows), ...more].join('\n');
}
