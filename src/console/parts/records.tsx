import type { ComponentChildren, JSX } from 'preact';
import { currencyColumnOf } from '../../server/tables/columns.js';
import { exactTime, words } from '../words.js';
import { Amount, Grid, type GridColumn } from './grid.js';
import { IdLink, idsAmong, parentSource } from './ids.js';
import { Badge } from './layout.js';

// The columns of daybook's own tables say by their names how they are to be shown.

const STATUS = /^(status|reason|change|standing)$/;
const LABEL = /^(source|processor|kind|method|matched_by|report)$/;
const ONE_WORD = /^\w+$/;
const NUMBER_TYPE = /^(U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|FLOAT|DOUBLE|DECIMAL.*)$/;
const LONG_TEXT = 48;

const TITLES: Record<string, string> = {
  expected_minor: 'Ordered',
  capture_count: 'Captures',
  refund_count: 'Refunds',
  record_id: 'ID',
  parent_id: 'Belongs to',
  credit_id: 'Bank line',
  line_id: 'Bank line',
  matched_by: 'Method',
  last_posted_at: 'Last row',
};

export const columnTitle = (name: string): string => TITLES[name] ?? words(name.replace(/_(at|minor)$/, ''));

export interface Described {
  name: string;
  type?: string;
}

interface Setting {
  /** The run in which ids can be traced. */
  run?: string;
  /** The zone in which to show times. Without one, they are in UTC and their headings say so. */
  zone?: string | null;
  /** The numbers that stand for the ids of orders. */
  numbers?: ReadonlyMap<string, string>;
  /** The columns are a user's own, so names and values are shown as they are. */
  isVerbatim?: boolean;
}

function plain(value: unknown): ComponentChildren {
  const text = typeof value === 'object' ? JSON.stringify(value) : String(value);
  if (text.length <= LONG_TEXT) return text;
  return (
    <details>
      <summary>{text.slice(0, LONG_TEXT)}…</summary>
      <pre>{text}</pre>
    </details>
  );
}

/** Why a record was rejected. A reason can hold a path into the record, so it stays as it is spelt. */
export const Reasons = ({ reasons }: { reasons: string[] }): JSX.Element => (
  <>
    {reasons.map((reason) => (
      <span key={reason} class="badge bad">
        {reason}
      </span>
    ))}
  </>
);

type Cells = (name: string) => unknown;

/** What the id in each column is of, given the row. Nothing where that cannot be told, or need not be. */
const ID_SOURCES: Record<string, (cell: Cells) => unknown> = {
  order_id: () => 'order',
  capture_id: () => 'capture',
  line_id: () => 'bank',
  credit_id: () => 'bank',
  record_id: (cell) => cell('source'),
  payment_id: (cell) => cell('source'),
  parent_id: (cell) => parentSource(cell('source')),
  payout_id: () => undefined,
  // These two are a break's, which says what it is of.
  id: () => undefined,
  waits_for: () => undefined,
};

function idsIn(name: string, value: string, cell: Cells): { id: string; source: unknown }[] {
  if (Object.hasOwn(ID_SOURCES, name)) return [{ id: value, source: ID_SOURCES[name]?.(cell) }];
  if (name !== 'matched_to' || cell('status') === 'rule') return [];
  const source = cell('status') === 'customer_payment' ? 'order' : undefined;
  return idsAmong(value).map((id) => ({ id, source }));
}

function shown(name: string, value: unknown, cell: Cells, { run, zone, numbers }: Setting): ComponentChildren {
  if (name === 'reasons') return <Reasons reasons={value as string[]} />;
  if (typeof value !== 'string') return plain(value);
  if (STATUS.test(name))
    return ONE_WORD.test(value) ? <Badge label={value} /> : <span class="sentence prose">{value}</span>;
  if (LABEL.test(name)) return words(value);
  if (name.endsWith('_at') || name === 'since') return exactTime(value, zone);
  const ids = value ? idsIn(name, value, cell) : [];
  if (!run || ids.length === 0) return plain(value);
  return ids.map(({ id, source }) => (
    <div key={id}>
      <IdLink run={run} id={id} source={source as string} number={source === 'order' ? numbers?.get(id) : null} />
    </div>
  ));
}

function unitOf(name: string, { zone }: Setting): string {
  if (name.endsWith('_minor')) return ' (minor units)';
  return name.endsWith('_at') && !zone ? ' (UTC)' : '';
}

/** Grid columns for rows that are lists of values. */
export function recordColumns(columns: readonly Described[], setting: Setting): GridColumn<unknown[]>[] {
  const names = columns.map(({ name }) => name);
  return columns.map(({ name, type = '' }, index): GridColumn<unknown[]> => {
    const kind = NUMBER_TYPE.test(type) ? 'figure' : undefined;
    const unlessNull = (cell: (value: unknown, row: unknown[]) => ComponentChildren) => (row: unknown[]) =>
      row[index] === null || row[index] === undefined ? null : cell(row[index], row);
    if (setting.isVerbatim) {
      return { title: type.startsWith('TIMESTAMP') ? `${name} (UTC)` : name, kind, cell: unlessNull(plain) };
    }
    const currencyAt = names.indexOf(currencyColumnOf(name));
    if (name.endsWith('_minor') && currencyAt >= 0) {
      const cell = (minor: unknown, row: unknown[]): JSX.Element => (
        <span class={name === 'difference_minor' && minor !== '0' ? 'flagged' : undefined}>
          <Amount minor={minor as string} currency={row[currencyAt] as string | null} />
        </span>
      );
      return { title: columnTitle(name), kind: 'amount', cell: unlessNull(cell) };
    }
    const cell = unlessNull((value, row) => shown(name, value, (other) => row[names.indexOf(other)], setting));
    return { title: columnTitle(name) + unitOf(name, setting), kind, cell };
  });
}

/** Rows that are objects with the same members. */
export function Records({
  label,
  rows,
  ...setting
}: Setting & { label: string; rows: readonly object[] }): JSX.Element {
  const columns = Object.keys(rows[0] ?? {}).map((name) => ({ name }));
  return <Grid label={label} columns={recordColumns(columns, setting)} rows={rows.map(Object.values)} />;
}
