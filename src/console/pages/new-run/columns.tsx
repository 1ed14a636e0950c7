import type { JSX } from 'preact';
import type { ColumnRef } from '../../../files/mapping/mapping.js';
import { Field, Select } from '../../parts/controls.js';

export type Feed = 'orders' | 'captures' | 'refunds';

/** The source of each field that the user has chosen one for. */
export type Sources = Record<string, ColumnRef>;

const IDS: Record<Feed, Record<string, string>> = {
  orders: { order_id: 'Order ID' },
  captures: { capture_id: 'Capture ID', order_id: 'The order that it pays' },
  refunds: { refund_id: 'Refund ID', capture_id: 'The capture that it refunds' },
};

export const isFeed = (role: string): role is Feed => role in IDS;

export const mappingOf = (columns: Sources = {}): { columns: Sources; ignore: 'others' } | undefined =>
  Object.keys(columns).length > 0 ? { columns, ignore: 'others' } : undefined;

interface ColumnsProps {
  feed: Feed;
  /** As the file names them. */
  columns: string[];
  sources: Sources;
  onChange(sources: Sources): void;
}

/** Says which column of a layout of the user's own is which field. */
export function ColumnChoices({ feed, columns, sources, onChange }: ColumnsProps): JSX.Element {
  function set(changes: Record<string, ColumnRef>): void {
    onChange(Object.fromEntries(Object.entries({ ...sources, ...changes }).filter(([, source]) => source !== '')));
  }
  function choice(field: string, label: string, others: [string, string][] = [], clears = {}): JSX.Element {
    const source = sources[field];
    const named = columns.filter(Boolean).map((name): [string, string] => [name, name]);
    return (
      <Field key={field} label={label}>
        <Select
          label={label}
          value={typeof source === 'string' ? source : ''}
          options={[['', 'Choose a column'], ...named, ...others]}
          onChange={(column) => set({ ...clears, [field]: column })}
        />
      </Field>
    );
  }
  const { currency } = sources;
  const fixedCurrency = typeof currency === 'object' && 'value' in currency ? currency.value : '';
  const fixCurrency = (value: string): void => set({ currency: value && { value } });

  return (
    <fieldset class="fields choices">
      <legend>Which column is which? This holds for every file of {feed}, and other columns are ignored.</legend>
      {Object.entries(IDS[feed]).map(([field, label]) => choice(field, label))}
      {choice('amount', 'Amount, such as 12.50', [], { amount_minor: '' })}
      {choice('amount_minor', 'Or in minor units, such as 1250', [], { amount: '' })}
      {choice('currency', 'Currency')}
      <Field label="Or one currency for all rows">
        <input
          placeholder="Such as EUR"
          defaultValue={fixedCurrency}
          key={fixedCurrency}
          onChange={(event) => fixCurrency(event.currentTarget.value.trim().toUpperCase())}
        />
      </Field>
      {choice('posted_at', 'When it happened')}
      {choice('received_at', 'When you learnt of it', [['posted_at', 'The same moment']])}
    </fieldset>
  );
}
