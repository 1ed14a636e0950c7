// A table of the accountant's pack. Its rows are the CSV file, and its columns say how a person is shown them.
import { identifier, joinSql, type Relation, sql } from '../../core/sql.js';
import type { Session } from '../../duckdb/session.js';
import type { Listing, Value } from '../../files/write/overview.js';
import { withTimesAsText } from '../../files/write/text.js';
import { processorInWords } from '../../reconcile/results/plain-words.js';
import type { KnownSources } from '../../sources/layouts/source.js';
import type { Home } from '../../store/home.js';
import type { Chart } from '../chart.js';
import type { Journal } from '../journal/model.js';
import type { ClosedMonth } from '../month.js';

/** What the tables are made from. */
export interface PackSource {
  home: Home;
  session: Session;
  month: ClosedMonth;
  journal: Journal;
  chart: Chart;
  sources: KnownSources;
}

export type Row = Record<string, unknown>;

export interface Column {
  heading: string;
  show(row: Row): Value;
  /** The column of amounts that it shows, if they are totalled. */
  sums?: string;
  /** It is shown beside the totals too. */
  isCurrency?: boolean;
  /** The printed page has no room for it, and a sheet leaves it out if it is empty. */
  isSheetOnly?: boolean;
}

export interface PackTable {
  /** Of its CSV file. Absent if the close or the journal has written that file. */
  file?: string;
  /** Of its sheet too, so it has at most 31 characters. */
  title: string;
  caption: string;
  /** In order, and in a unique one, so that the bytes are always the same. */
  rows: Relation;
  columns: Column[];
  /** What the printed page shows in place of a table that would be too long for it. */
  digest?(rows: Relation): { rows: Relation; columns: Column[]; remark: string };
  /** Shows the rows as several tables, in place of one with totals. */
  inSections?(rows: readonly Row[]): Listing[];
}

const shownIfFilled =
  <Cell>(name: string, show: (cell: Cell, row: Row) => Value) =>
  (row: Row): Value =>
    row[name] === null || row[name] === undefined ? '' : show(row[name] as Cell, row);

export const text = (heading: string, name: string, inWords: (cell: string) => string = String): Column => ({
  heading,
  show: shownIfFilled(name, inWords),
});

export const day = (heading: string, name: string): Column => ({
  heading,
  show: shownIfFilled<string>(name, (cell) => ({ day: cell })),
});

export const count = (heading: string, name: string): Column => ({ heading, show: shownIfFilled(name, Number) });

export const money = (heading: string, name: string, currency = 'currency'): Column => ({
  heading,
  show: shownIfFilled<bigint>(name, (minor, row) => (row[currency] ? { minor, currency: String(row[currency]) } : '')),
});

export const totalled = (heading: string, name: string, currency = 'currency'): Column => ({
  ...money(heading, name, currency),
  sums: name,
});

export const sheetOnly = (column: Column): Column => ({ ...column, isSheetOnly: true });

export const processor = (name: string, sources: KnownSources): Column =>
  text('Processor', name, (id) => processorInWords(id, sources));

export const currency = (heading: string, name: string): Column => ({ ...text(heading, name), isCurrency: true });

export const CURRENCY = currency('Currency', 'currency');

/** Adds the columns that `SIDES` shows. */
export const withSides = (rows: Relation): Relation => sql`
  SELECT *, if(amount_minor > 0, amount_minor, NULL) AS debit_minor, if(amount_minor < 0, -amount_minor, NULL) AS credit_minor
  FROM ${rows}`;

export const SIDES = [totalled('Debit', 'debit_minor'), totalled('Credit', 'credit_minor')];

/** A table's first rows, and the totals of all its rows. */
export interface ReadTable extends PackTable {
  firstRows: Row[];
  rowCount: number;
  totals: Row[];
}

/** There is a total for each currency, or for each pair where a table has two. */
export async function readTable(session: Session, table: PackTable, maxRows: number): Promise<ReadTable> {
  const rows = await session.materialize(table.rows);
  const sums = table.columns.flatMap(({ sums: name }) =>
    name ? sql`coalesce(sum(${identifier(name)}), 0) AS ${identifier(name)}` : [],
  );
  const totals = sql`SELECT COLUMNS('currency$'), ${joinSql(sums)} FROM ${rows} GROUP BY ALL ORDER BY ALL`;
  return {
    ...table,
    rows,
    firstRows: await session.all<Row>(await withTimesAsText(session, sql`FROM ${rows} LIMIT ${maxRows}`)),
    rowCount: await session.count(rows),
    totals: sums.length > 0 ? await session.all<Row>(totals) : [],
  };
}

export function listingOf(columns: readonly Column[], rows: readonly Row[], totals: readonly Row[]): Listing {
  const shown = (row: Row): Value[] => columns.map(({ show }) => show(row));
  const inTotal = (total: Row): Value[] =>
    columns.map(({ show, sums, isCurrency }) => (sums || isCurrency ? show(total) : ''));
  return {
    header: columns.map(({ heading }) => heading),
    rows: rows.map(shown),
    totals: totals.map((total) => ['Total', ...inTotal(total).slice(1)]),
  };
}
