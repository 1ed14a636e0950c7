import type { ComponentChildren, JSX } from 'preact';
import { exponentOf } from '../../core/currencies.js';
import { money } from '../words.js';

export interface GridColumn<Row> {
  title: ComponentChildren;
  cell(row: Row): ComponentChildren;
  /** Figures go to the right, and sentences may wrap. */
  kind?: 'figure' | 'amount' | 'prose';
  sorted?: 'ascending' | 'descending';
  onSort?(): void;
}

interface GridProps<Row> {
  label: string;
  columns: (GridColumn<Row> | false)[];
  rows: readonly Row[];
  total?: Row;
}

export function Grid<Row>({ label, rows, total, ...props }: GridProps<Row>): JSX.Element {
  const columns = props.columns.filter((column) => column !== false);
  const line = (row: Row, key: number): JSX.Element => (
    <tr key={key}>
      {columns.map(({ cell, kind }, index) => (
        <td key={index} class={kind}>
          {cell(row) ?? <span class="faint">–</span>}
        </td>
      ))}
    </tr>
  );
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <section class="grid" aria-label={label} tabIndex={0}>
      <table>
        <thead>
          <tr>
            {columns.map(({ title, kind, sorted, onSort }, index) => (
              <th key={index} scope="col" class={kind} aria-sort={sorted}>
                {onSort ? (
                  <button type="button" onClick={onSort}>
                    {title}
                  </button>
                ) : (
                  title
                )}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>{rows.map(line)}</tbody>
        {total && <tfoot>{line(total, 0)}</tfoot>}
      </table>
    </section>
  );
}

/** In its currency's own decimals, and padded so that a column of several currencies lines up on the point. */
export function Amount({ minor, currency }: { minor: string | null; currency: string | null }): JSX.Element {
  if (minor === null) return <span class="faint">–</span>;
  // With no currency, nothing says where the point is.
  if (currency === null) return <span title="In minor units">{minor}</span>;
  return (
    <span class={`decimals-${exponentOf(currency)} ${minor === '0' ? 'faint' : ''}`}>{money(minor, currency)}</span>
  );
}

export function amountColumn<Row extends { currency: string | null }>(
  title: string,
  minor: (row: Row) => string | null,
): GridColumn<Row> {
  return { title, kind: 'amount', cell: (row) => <Amount minor={minor(row)} currency={row.currency} /> };
}

export const CURRENCY: GridColumn<{ currency: string | null }> = { title: 'Currency', cell: (row) => row.currency };
