import type { JSX } from 'preact';
import type { TableDifference } from '../../audit/index.js';
import type { Wire } from '../api.js';
import { count, words } from '../words.js';
import { Grid } from './grid.js';
import { Records } from './records.js';

interface DifferencesProps {
  tables: Wire<TableDifference>[];
  sides: [before: string, after: string];
  /** The run in which ids can be traced. */
  run?: string;
  isVerbatim: boolean | undefined;
}

export const Differences = ({ tables, sides: [before, after], ...setting }: DifferencesProps): JSX.Element => (
  <>
    <Grid
      label="Rows by table"
      rows={tables}
      columns={[
        { title: 'Table', cell: (table) => words(table.table) },
        { title: before, kind: 'figure', cell: (table) => (table.before === null ? null : count(table.before)) },
        { title: after, kind: 'figure', cell: (table) => (table.after === null ? null : count(table.after)) },
        { title: 'Removed', kind: 'figure', cell: (table) => count(table.removed) },
        { title: 'Added', kind: 'figure', cell: (table) => count(table.added) },
      ]}
    />
    {tables
      .filter(({ rows }) => rows.length > 0)
      .map(({ table, rows, added, removed }) => (
        <details key={table} class="more">
          <summary>
            {words(table)}: {count(rows.length)} of {count(added + removed)} rows that differ
          </summary>
          <Records label={table} rows={rows.map(({ change, row }) => ({ change, ...row }))} {...setting} />
        </details>
      ))}
  </>
);
