// The fields with which a person says which orders a payment is for.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { plainMoney } from '../../../core/currencies.js';
import type { BreakList } from '../../../library/breaks/list.js';
import { ofRun, useApi } from '../../api.js';
import { amountOf, time } from '../../words.js';
import { Field } from '../controls.js';
import type { Typed } from '../form-dialog.js';
import { nameOf, type Row } from './naming.js';

export const LACKING_KINDS = ['unpaid', 'under_captured'];
export const UNPLACED_KINDS = ['missing_order', 'unexplained_credit', 'likely_match'];

const CANDIDATES_SHOWN = 4;

/** A bank line has no time of day, so it can seem to be a little older than its order. */
const couldPay = (payment: Row, order: Row): boolean => (payment.ageDays ?? 0) <= (order.ageDays ?? 0) + 1;

interface NearestProps {
  run: string;
  to: Row;
  kinds: string[];
  title: string;
  onPick(each: Row): void;
}

/** The breaks within a tenth of this one's amount that could be its other half. */
function Nearest({ run, to, kinds, title, onPick }: NearestProps): JSX.Element | null {
  const amount = BigInt(to.amount ?? 0);
  const filter = {
    kind: kinds.join(),
    currency: to.currency,
    standing: 'open,waiting,not_due,carried_in,young,small',
    maxAmount: plainMoney((amount * 11n) / 10n, to.currency ?? ''),
  };
  const { breaks = [], timezone } = useApi<BreakList>(ofRun(run, '/breaks', { ...filter, limit: 500 })).data ?? {};
  const distance = (each: Row): number => Math.abs(Number(BigInt(each.amount ?? 0) - amount));
  const nearest = breaks
    .filter((each) => distance(each) <= Number(amount) / 10)
    .filter((each) => (to.source === 'order' ? couldPay(each, to) : couldPay(to, each)))
    .sort((one, other) => distance(one) - distance(other))
    .slice(0, CANDIDATES_SHOWN);
  if (nearest.length === 0) return null;
  return (
    <fieldset class="nearest">
      <legend>{title}</legend>
      {nearest.map((each) => (
        <button key={each.id} type="button" onClick={() => onPick(each)}>
          <span>{nameOf(each)}</span> <small>{each.since && time(each.since, timezone)}</small> <b>{amountOf(each)}</b>
        </button>
      ))}
    </fieldset>
  );
}

export function OrderFields({ run, payment }: { run: string; payment: Row }): JSX.Element {
  const [orders, setOrders] = useState(['']);
  const pick = (each: Row): void => setOrders([...new Set([...orders.filter(Boolean), each.orderNumber ?? each.id])]);
  return (
    <>
      {orders.map((order, index) => (
        <div key={index} class="share">
          <Field label={index === 0 ? 'Order number' : `Order ${index + 1}`}>
            <input
              name={`order${index}`}
              value={order}
              required={index === 0}
              onInput={(event) => setOrders(orders.with(index, event.currentTarget.value))}
            />
          </Field>
          <Field label={`Its share in ${payment.currency} (optional)`}>
            <input name={`share${index}`} inputMode="decimal" />
          </Field>
        </div>
      ))}
      <div>
        <button type="button" onClick={() => setOrders([...orders, ''])}>
          Add another order
        </button>
      </div>
      <Nearest run={run} to={payment} kinds={LACKING_KINDS} title="Orders that lack about this much" onPick={pick} />
    </>
  );
}

/** The orders of `OrderFields`, as the API takes them. */
export const ordersIn = (typed: Typed): string[] =>
  Object.entries(typed).flatMap(([field, order = '']) => {
    if (!field.startsWith('order') || order.trim() === '') return [];
    const share = typed[field.replace('order', 'share')]?.trim();
    return share ? `${order}=${share}` : order;
  });

export function PaymentField({ run, order }: { run: string; order: Row }): JSX.Element {
  const [payment, setPayment] = useState('');
  return (
    <>
      <Field label="Payment" hint="The id of a payment, or of a line at the bank">
        <input name="payment" value={payment} required onInput={(event) => setPayment(event.currentTarget.value)} />
      </Field>
      <Nearest
        run={run}
        to={order}
        kinds={UNPLACED_KINDS}
        title="Payments of about this much that have no order"
        onPick={({ id }) => setPayment(id)}
      />
    </>
  );
}
