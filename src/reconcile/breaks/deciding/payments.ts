// Finds the payment and the orders that a person names.
import { InputError } from '../../../core/errors.js';
import { type Relation, sql, unionAll } from '../../../core/sql.js';
import type { Session } from '../../../duckdb/session.js';
import type { Home } from '../../../store/home.js';
import type { Run } from '../../../store/runs.js';
import type { Method } from '../../matching/rules/model.js';
import { matchTable } from '../../matching/stored.js';
import { ledgerOf } from '../../rules/books.js';
import { settlementTable } from '../../settlement/stored.js';
import { booksOf, findingsOf, layerOf } from '../../stored/layers.js';
import { ordersNumbered, withOrderNumbers } from '../list/order-numbers.js';

export interface NamedPayment {
  /** Like its break's id: `capture:ID` or `bank:LINE`. */
  id: string;
  currency: string;
  amount: bigint;
  /** The order that it counts for, or that it names. */
  parent: string | null;
  /** What matching, or a person, had linked it to in the run. */
  links: Link[];
}

interface Link {
  payment: string;
  /** The id of the break that the linked money would have. It differs from `payment` for a share. */
  share: string;
  order: string;
  method: Method;
}

interface Candidate extends Omit<NamedPayment, 'links'> {
  /** Why it cannot be linked, as the tables spell it. */
  obstacle: string | null;
}

export interface NamedOrder {
  order: string;
  orderNumber: string | null;
  currency: string;
  /** What it lacks in the run, in minor units. */
  lacking: bigint;
}

const NOT_RECORDED = 'Nothing was recorded.';

/** What a person left of a payment is a capture with this after the payment's id. */
const REST = /:rest$/;

/** `inApi` takes the place of a remedy that names a command. */
export function refusal(code: string, problem: string, remedy: string, inApi = remedy): InputError {
  return new InputError({
    code,
    problem,
    remedy: `${NOT_RECORDED} ${remedy}`,
    remedyInApi: `${NOT_RECORDED} ${inApi}`,
  });
}

async function linksAmong(home: Home, run: Run, session: Session, ids: string[]): Promise<Link[]> {
  const matches = await matchTable(home, run.id, 'matches');
  if (!matches) return [];
  const wholes = ids.map((id) => id.replace(REST, '').replace(/^capture:bank:/, 'bank:'));
  return session.all<Link>(sql`
    SELECT source || ':' || payment_id AS payment, 'capture:' || capture_id AS share, order_id AS "order", method
    FROM ${matches} WHERE payment IN ${wholes} OR share IN ${ids} ORDER BY ALL`);
}

/** Captures and bank lines. A payment that matching has split is out of the ledger, and can still be decided on. */
async function candidates(home: Home, run: Run, ids: readonly string[], linked: readonly string[]): Promise<Relation> {
  const all = await booksOf(home, layerOf(home, run.id));
  // Picking the rows first spares working out the whole ledger.
  const capture = sql`FROM ${all.deliveries.capture} WHERE record_id IN ${ids.map((id) => id.replace(/^capture:/, ''))}`;
  const books = { ...all, deliveries: { ...all.deliveries, capture } };
  const amended = sql`FROM ${books.repeated} WHERE source = 'capture'`;
  const columns = sql`'capture:' || record_id AS id, currency, amount_minor AS amount, parent_id AS parent`;
  const parts = [
    sql`SELECT ${columns}, NULL AS obstacle FROM ${ledgerOf(books, 'capture')} ANTI JOIN ${amended} USING (record_id)`,
    sql`
      SELECT ${columns},
        if(list_contains(${linked}::VARCHAR[], id), NULL, coalesce(left_out, nullif(kind, 'capture'))) AS obstacle
      FROM ${amended}`,
  ];
  const bank = await settlementTable(home, run.id, 'bank');
  if (!bank) return unionAll(parts);
  const lines = sql`
    SELECT 'bank:' || line_id, currency, amount_minor, NULL,
      CASE WHEN status = 'payout' THEN 'payout' WHEN amount_minor = 0 THEN 'empty' END
    FROM ${bank}`;
  return unionAll([...parts, lines]);
}

function obstructed({ id, obstacle }: Candidate): InputError {
  const refuse = (why: string, remedy: string, inApi?: string): InputError =>
    refusal('not_matchable', `${id} ${why}`, remedy, inApi);
  if (obstacle === 'payout') return refuse("is a processor's payout", "Name a customer's payment.");
  if (obstacle === 'empty') return refuse('moved no money', "Name a customer's payment.");
  if (obstacle === 'conflicting_id') {
    return refuse(
      'has versions that disagree',
      'Choose one with "daybook choose", and run the job again first.',
      'Choose one, and run the job again first.',
    );
  }
  return refuse(
    `does not count as a payment of its own (${obstacle})`,
    '"daybook explain" tells why.',
    'Its explanation tells why.',
  );
}

/** The payment that goes by a name: a capture's id or a bank line's, with or without `capture:` or `bank:`. */
export async function paymentNamed(home: Home, run: Run, session: Session, name: string): Promise<NamedPayment> {
  const ids = /^(capture|bank):/.test(name) ? [name] : [name, `capture:${name}`, `bank:${name}`];
  const asShares = [...ids, `capture:${name}`];
  const links = await linksAmong(home, run, session, asShares);
  const whole = links.find(({ payment }) => !ids.includes(payment));
  if (whole) {
    const remedy = `Name ${whole.payment} instead, with all the orders that it is for.`;
    throw refusal('not_matchable', `"${name}" is a part of the payment ${whole.payment}`, remedy);
  }
  const linked = links.map(({ payment }) => payment);
  const found = await session.all<Candidate>(sql`FROM ${await candidates(home, run, ids, linked)} WHERE id IN ${ids}`);
  const [payment] = found;
  if (!payment) {
    const remedy = "Give a payment's id as the list of breaks, the ledger or the table of bank lines has it.";
    throw refusal('unknown_payment', `run ${run.id} has no payment "${name}"`, remedy);
  }
  if (found.some(({ id }) => id !== payment.id)) {
    throw refusal('unknown_payment', `several payments go by "${name}"`, `Give capture:${name} or bank:${name}.`);
  }
  if (payment.obstacle !== null) throw obstructed(payment);
  return { ...payment, links };
}

async function ordersWithIds(home: Home, run: Run, session: Session, ids: readonly string[]): Promise<NamedOrder[]> {
  if (ids.length === 0) return [];
  const { orders } = await findingsOf(home, layerOf(home, run.id));
  const asBreaks = sql`
    SELECT 'order' AS source, order_id AS subject, NULL::VARCHAR AS parent_id, currency,
      (expected_minor - captured_minor)::BIGINT AS lacking
    FROM ${orders} WHERE order_id IN ${ids}`;
  return session.all<NamedOrder>(sql`
    SELECT subject AS "order", order_number AS "orderNumber", currency, lacking
    FROM ${await withOrderNumbers(home, run, asBreaks)} ORDER BY subject`);
}

/** The orders that go by these names, in the same order. A name is an order's number, such as `#1783`, or its id. */
export async function ordersNamed(
  home: Home,
  run: Run,
  session: Session,
  names: readonly string[],
): Promise<NamedOrder[]> {
  const asIds = (name: string): string[] => [name, name.replace(/^order:/, '')];
  const byId = await ordersWithIds(home, run, session, names.flatMap(asIds));
  // Looking for a number reads every order, and `order:` with an id needs none.
  const others = names.filter((name) => !byId.some(({ order }) => `order:${order}` === name));
  const numbered = await ordersNumbered(home, run, others, session.signal);
  const idsOf = (name: string): string[] => [...asIds(name), ...(numbered.get(name) ?? [])];
  const further = [...numbered.values()].flat().filter((id) => !byId.some(({ order }) => order === id));
  const found = [...byId, ...(await ordersWithIds(home, run, session, further))];

  const named = names.map((name) => {
    const fitting = found.filter(({ order }) => idsOf(name).includes(order));
    const order = fitting.length === 1 ? fitting[0] : fitting.find((each) => `order:${each.order}` === name);
    if (order) return order;
    if (fitting.length > 0) {
      const remedy = `Give one of ${fitting.map((each) => `order:${each.order}`).join(', ')}.`;
      throw refusal('unknown_order', `several orders go by "${name}"`, remedy);
    }
    if (numbered.has(name)) {
      const remedy = 'Settle its own break, if it has one, and run the job again first.';
      throw refusal('unknown_order', `the order "${name}" does not count in run ${run.id}`, remedy);
    }
    const remedy =
      'Check its number. If it is in a file that the job lacks, add that file and run the job again first.';
    throw refusal('unknown_order', `run ${run.id} has no order "${name}"`, remedy);
  });
  const repeated = named.find((order, index) => named.indexOf(order) < index);
  if (repeated) throw refusal('bad_option', `${nameOf(repeated)} is named twice`, 'Name each order once.');
  return named;
}

export const nameOf = ({ order, orderNumber }: Pick<NamedOrder, 'order' | 'orderNumber'>): string =>
  orderNumber ?? order;
