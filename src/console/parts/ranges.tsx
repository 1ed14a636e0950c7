import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Column } from '../../duckdb/session.js';
import { isAmount, isDated } from '../../server/tables/columns.js';
import { currentParams, setParams } from '../route.js';
import { Select } from './controls.js';
import { columnTitle } from './records.js';

interface RangeProps {
  noun: 'day' | 'amount';
  /** The columns to choose among. */
  names: string[];
}

/** The least and the greatest value of one column. Both are kept in the address. */
function Range({ noun, names }: RangeProps): JSX.Element | null {
  const params = currentParams();
  const [picked, setPicked] = useState(names[0]);
  const name = names.find((each) => params[`from.${each}`] || params[`to.${each}`]) ?? picked;
  if (name === undefined) return null;

  function moveTo(other: string): void {
    setPicked(other);
    const moved = ['from', 'to'].flatMap((side) => [
      [`${side}.${name}`, null],
      [`${side}.${other}`, params[`${side}.${name}`]],
    ]);
    setParams(Object.fromEntries(moved));
  }
  const bound = (side: 'from' | 'to'): JSX.Element => (
    <label class="row">
      <span class="quiet">{side}</span>
      <input
        aria-label={`${side === 'from' ? 'From' : 'To'} ${noun}`}
        {...(noun === 'day' ? { type: 'date' } : { type: 'text', inputMode: 'decimal' })}
        defaultValue={params[`${side}.${name}`] ?? ''}
        onChange={(event) => setParams({ [`${side}.${name}`]: event.currentTarget.value.trim() }, 'replaceState')}
      />
    </label>
  );
  return (
    <fieldset class="row" aria-label={`Filter by ${noun}`}>
      <Select
        label={`Which ${noun}`}
        value={name}
        options={names.map((each) => [each, columnTitle(each)])}
        onChange={moveTo}
      />
      {bound('from')}
      {bound('to')}
    </fieldset>
  );
}

/** Filters for a table's days and amounts. The first column of each kind is offered first. */
export function Ranges({ columns }: { columns: Column[] }): JSX.Element | null {
  const days = columns.filter(isDated).map(({ name }) => name);
  const amounts = columns.filter((column) => isAmount(column, columns)).map(({ name }) => name);
  const [startsOpen] = useState(() => Object.keys(currentParams()).some((name) => /^(from|to)\./.test(name)));
  if (days.length + amounts.length === 0) return null;
  return (
    <details class="ranges" open={startsOpen}>
      <summary>
        Filter by {[days.length > 0 && 'day', amounts.length > 0 && 'amount'].filter(Boolean).join(' or ')}
      </summary>
      <div>
        <Range noun="day" names={days} />
        <Range noun="amount" names={amounts} />
      </div>
    </details>
  );
}
