// The rules of a user's layout for a processor's or a carrier's report.
import type { ColumnRef } from '../../files/mapping/mapping.js';
import type { Kind, KindRule, Layout, Money, Overrides, When } from '../layouts/layout.js';
import { columnAt, moneyAt, turned, withoutAbsent } from './fields.js';
import {
  type Columns,
  columnsOf,
  type LayoutFile,
  MONEY_ROWS,
  type MoneyRows,
  OUTGOING_ROWS,
  processorOf,
  type RowRule,
  rulesOf,
  SIGNS,
} from './layout-file.js';
import type { TestedCells } from './tests.js';

/** What an outgoing row is if its money comes in. A fee is then a credit. A refund could be several things. */
const WHEN_INCOMING: Partial<Record<Kind, Kind>> = {
  dispute: 'dispute_reversal',
  payout: 'payout_reversal',
  refund: 'unknown',
};

const BUYERS_KINDS: readonly Kind[] = ['capture', 'refund', 'dispute', 'dispute_reversal'];

const STATES = { failed: 'failed', cancelled: 'canceled', pending: 'pending', completed: null } as const;

const listed = (amount: Money | undefined): Money[] | null => (amount ? [amount] : null);

function amountsOf(columns: Columns, kind: Kind, isTurned: boolean): Overrides {
  const signed = (amount: Money | undefined): Money | undefined => (amount && isTurned ? turned(amount) : amount);
  const gross = signed(moneyAt(columns, 'gross'));
  const buyers = signed(moneyAt(columns, 'buyerAmount', 'buyerCurrency'));
  const converted = buyers && gross && BUYERS_KINDS.includes(kind) ? [{ ...buyers, onlyIfConverted: true }] : [];
  return {
    amount: gross ? [...converted, gross] : null,
    gross: listed(gross),
    fee: listed(moneyAt(columns, 'fee')),
    net: listed(signed(moneyAt(columns, 'net'))),
  };
}

/**
 * A fee or a dispute often has the id of its payment, so only that id with the row's time and amount tells it from
 * others. Any row that lacks an id is known in the same way.
 */
function identityOf(file: LayoutFile, columns: Columns, kind: Kind): Overrides {
  const [id, batch, updated] = ['id', 'batch', 'updated'].map((field) => columnAt(columns, field));
  const about = ['id', 'payment', 'order'].flatMap((field) => columnAt(columns, field) ?? []).slice(0, 1);
  const derived = { id: null, idStem: [{ value: processorOf(file.name) }, { value: kind }, ...about] };
  if (kind === 'payout') return { ...derived, id: { first: [id ?? [], batch ?? []].flat() } };
  if (id === undefined || (kind !== 'capture' && kind !== 'refund')) return derived;
  // The settlement counts the rows that share an alias once.
  const revised = updated ? { alias: { join: [{ value: kind }, id], with: ':' }, stateAt: updated } : {};
  return { ...derived, id, ...revised };
}

/** Every field is set or taken away, so that a rule inherits none from the layout. */
function fieldsOf(file: LayoutFile, rule: RowRule, kind: Kind): Overrides {
  const columns = columnsOf(file, rule);
  const at = (field: string): ColumnRef | null => columnAt(columns, field) ?? null;
  const isDispute = kind === 'dispute' || kind === 'dispute_reversal';
  return {
    ...identityOf(file, columns, kind),
    order: at('order'),
    parent: at('payment'),
    payment: at('payment') ?? (isDispute && !at('order') ? at('id') : null),
    postedAt: at('date'),
    batch: at('batch'),
    dueOn: at('payoutDate'),
    reference: at('payoutReference'),
    account: at('account'),
    disputeStatus: rule.are === 'lost disputes' && kind === 'dispute' ? { value: 'lost' } : null,
    payerEmail: at('email'),
    payerName: at('name'),
    texts: [at('text') ?? []].flat(),
    ...amountsOf(columns, kind, file.outgoing === 'positive' && OUTGOING_ROWS.includes(rule.are)),
  };
}

function kindRules(file: LayoutFile, rule: RowRule, tested: TestedCells): KindRule[] {
  const when: When = { ...tested.when(rule.when), ...(rule.sign && { sign: [SIGNS[rule.sign]] }) };
  if (rule.are === 'ignored') return [{ kind: 'memo', when, fields: { gross: null, net: null, fee: null } }];
  const kind = MONEY_ROWS[rule.are as MoneyRows];
  const as = (each: Kind, test = when): KindRule => ({ kind: each, when: test, fields: fieldsOf(file, rule, each) });
  if (rule.sign) return [as(kind)];
  // A payment or refund of nothing is no delivery, but may still cost a fee.
  const ofNothing = kind === 'capture' || kind === 'refund' ? [as('fee', { ...when, sign: ['0'] })] : [];
  const incoming = WHEN_INCOMING[kind];
  const sign = [file.outgoing === 'positive' ? '-' : '+'];
  return [...ofNothing, ...(incoming ? [as(incoming, { ...when, sign })] : []), as(kind)];
}

function statesOf({ states = {} }: LayoutFile, tested: TestedCells): NonNullable<Layout['states']> {
  const named = Object.entries(STATES).flatMap(([name, state]) => {
    const conditions = states[name as keyof typeof STATES];
    return conditions ? [{ state, when: tested.when(conditions) }] : [];
  });
  // Once the layout says which rows are completed, a status that it does not list must not pass for that.
  const unlisted = { state: 'unknown' as const, when: { kind: ['capture', 'refund'] } };
  return [{ state: null, when: { kind: ['memo'] } }, ...named, ...(states.completed ? [unlisted] : [])];
}

type Rules = Pick<Layout, 'fields' | 'kinds' | 'states' | 'cells' | 'namesPayouts' | 'feeRemedy'>;

export function moneyRules(file: LayoutFile, tested: TestedCells): Rules {
  const rules = rulesOf(file);
  const kinds = rules.flatMap((rule) => kindRules(file, rule, tested));
  const states = statesOf(file, tested);
  const batch = rules.map((rule) => columnAt(columnsOf(file, rule), 'batch')).find(Boolean);
  const { amount, net, gross, fee, idStem } = fieldsOf(file, { are: 'adjustments' }, 'unknown');
  return {
    cells: withoutAbsent({ type: columnAt(file.columns, 'type') ?? tested.typeColumn }),
    // These serve the rows that no rule fits, and give `sign` its amount.
    fields: withoutAbsent({
      id: columnAt(file.columns, 'id'),
      idStem: idStem ?? undefined,
      postedAt: columnAt(file.columns, 'date'),
      amount: amount ?? net ?? undefined,
      gross: gross ?? undefined,
      net: net ?? undefined,
      fee: fee ?? undefined,
      batch,
    }),
    kinds,
    states,
    namesPayouts: batch !== undefined,
    feeRemedy:
      'If the file prints what you pay as negative, write "fee: { minus: COLUMN }" in the layout, and otherwise "fee: COLUMN".',
  };
}
