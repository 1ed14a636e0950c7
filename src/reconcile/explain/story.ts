import { identifier, joinSql, type Relation, sql, unionAll } from '../../core/sql.js';
import type { Session } from '../../duckdb/session.js';
import type { Origin } from '../../steps/origin.js';
import type { Home } from '../../store/home.js';
import type { Run } from '../../store/runs.js';
import { numbersAmong } from '../breaks/list/order-numbers.js';
import type { ExceptionRow, LedgerRow, MatchRow, OrderRow } from '../rows.js';
import { ledger } from '../rules/books.js';
import { choicesIn, withoutOverruled } from '../rules/choices.js';
import { type ByFeed, byFeed, eligible, FEEDS, type Feed, PAYLOAD } from '../rules/deliveries.js';
import type { ReconcileSettings } from '../settings.js';
import { DELIVERY_COLUMNS } from '../stored/deliveries.js';
import { findingsOf, layerOf } from '../stored/layers.js';
import { linksOf } from '../stored/links.js';
import { deliverersOf } from '../stored/matches.js';
import { type Family, familyOf, isAmong, MAX_DELIVERIES, type Nameless } from './family.js';
import { type Accounts, type Delivery, type Fate, fate, fateOf, type Judged } from './fates.js';
import { filteredRows } from './filtered.js';
import { matchesAmong, withMatchedRecords } from './matches.js';
import { type Place, readRows, Sources } from './origins.js';
import { orderRuleOf } from './wording.js';

/** One row of one file, and what became of it. A dispute, a fee or the like has no `source`. */
export interface TimelineEntry extends Omit<Delivery, 'source'>, Fate, Origin {
  source: Feed | null;
}

/** An order's row, with the first terms of its sums. Its counts say how many there are. */
export interface OrderSums extends OrderRow {
  /** The number by which staff know it, such as `#1783`, if the shop's export gives one. */
  order_number: string | null;
  captures: { record_id: string; amount_minor: bigint }[];
  refunds: { record_id: string; amount_minor: bigint }[];
  rule: string;
}

export interface RecordStory {
  /** What has the id, such as `order`. One id can be both an order's and a capture's; none, if it is only named. */
  kinds: string[];
  /** In the order in which they were received. */
  timeline: TimelineEntry[];
  orders: OrderSums[];
  /** The records as they count, which for an export can differ from any one row. */
  ledger: LedgerRow[];
  exceptions: ExceptionRow[];
  /** The links that were made by matching, each with its reason. */
  matches: MatchRow[];
  /** Whether some deliveries are not listed. An order's row is always whole. */
  truncated: boolean;
}

type Aside = Omit<Delivery, 'source'> & Place & { source: null } & Record<'payment_id' | 'order_ref', string | null>;

interface Narrowing {
  /** Whose id it is. Default: that of whichever records have it. */
  feed?: Feed | undefined;
  nameless?: Nameless;
}

const MAX_TERMS = 20;

const UNREAD = { currency: null, amount_minor: null, posted_at: null, received_at: null, state: null };

const SHOWN = sql`${PAYLOAD}, received_at, kind, state, file_position, record_number`;

/** The story of an order, a capture or a refund. Every status in it is the stored one: no rule is applied again. */
export async function storyOf(
  home: Home,
  run: Run<ReconcileSettings>,
  session: Session,
  id: string,
  narrowing: Narrowing = {},
): Promise<RecordStory | undefined> {
  return (await jointStoryOf(home, run, session, [id], narrowing))?.story;
}

export interface JointStory {
  story: RecordStory;
  family: Family;
  /** For each id, the names from which its family was found. */
  starts: ByFeed<string[]>[];
  /** For each entry of the timeline, the names that brought it there. */
  broughtBy: (string | null)[][];
}

/** One story for several ids. It takes no more queries than one id's, and has the same limits. */
export async function jointStoryOf(
  home: Home,
  run: Run<ReconcileSettings>,
  session: Session,
  ids: readonly string[],
  { feed: only, nameless }: Narrowing = {},
): Promise<JointStory | undefined> {
  const sources = new Sources(home, run);
  const named = only ? [] : await asideNaming(session, sources, ['record_id'], ids);
  const starts = ids.map((id) => {
    const asIdOf = (feed: Feed): string[] => ((only ?? feed) === feed ? [id] : []);
    const own = named.filter((row) => row.record_id === id);
    return {
      order: [...asIdOf('order'), ...own.flatMap((row) => row.order_ref ?? [])],
      capture: [...asIdOf('capture'), ...own.flatMap((row) => row.payment_id ?? [])],
      refund: asIdOf('refund'),
    };
  });
  const family = await familyOf(
    session,
    {
      deliveries: await withMatchedRecords(home, run, session, await sources.deliveries()),
      links: await linksOf(home, session, deliverersOf(home, run.id)),
    },
    byFeed((feed) => starts.flatMap((start) => start[feed])),
    nameless,
  );
  const deliveries = await nearest(session, family, run.request.settings);
  const names = FEEDS.flatMap((feed) => [...family.names[feed]]);
  const aside = await asideNaming(session, sources, ['record_id', 'payment_id', 'order_ref'], names);
  const filtered = await filteredRows(home, run, session, family.names, MAX_DELIVERIES);
  if (deliveries.length + aside.length + filtered.length === 0) return undefined;

  const accounts = await accountsOf(home, run, session, family);
  const numbers = await session.all<{ order_id: string; order_number: string }>(numbersAmong(family.deliveries));
  const numberOf = (order: OrderRow): string | null =>
    numbers.find(({ order_id }) => order_id === order.order_id)?.order_number ?? null;
  const listed = deliveries.slice(0, MAX_DELIVERIES).sort(byTime);
  const entries = [
    ...listed.map((row) => {
      const { is_eligible: _eligible, is_overruled: _overruled, precedence: _precedence, ...delivery } = row;
      return { ...delivery, ...fateOf(row, listed, accounts), names: [row.record_id || row.parent_id] };
    }),
    ...aside.map(({ payment_id, order_ref, ...row }) => ({
      ...row,
      parent_id: row.parent_id ?? payment_id ?? order_ref,
      ...fate('set_aside', row.state ?? 'not_a_sale'),
      names: [row.record_id, payment_id, order_ref],
    })),
    ...filtered.map((row) => ({
      ...UNREAD,
      ...row,
      kind: row.source,
      ...fate('set_aside', 'filtered'),
      names: [row.record_id, row.parent_id],
    })),
  ];
  const located = await sources.withOrigins(entries.sort(byTime), session.signal);
  const timeline = located.map(({ names: _names, ...entry }) => entry);
  const asked = timeline.filter((entry) => ids.some((id) => id === entry.record_id));
  const story = {
    kinds: [...new Set(asked.map((entry) => entry.kind))],
    timeline,
    orders: accounts.orders.map((order) => ({ ...sumsOf(order, accounts.ledger), order_number: numberOf(order) })),
    ledger: accounts.ledger,
    exceptions: accounts.exceptions,
    matches: await matchesAmong(home, run, session, family.deliveries),
    truncated:
      family.truncated ||
      deliveries.length > MAX_DELIVERIES ||
      Math.max(aside.length, filtered.length) === MAX_DELIVERIES,
  };
  return { story, family, starts, broughtBy: located.map((entry) => entry.names) };
}

type Timed = Pick<Delivery, 'received_at'> & Place;

/** Rows with no time come last. Times sort as text once the `Z` is gone, which would put a fraction first. */
function byTime(a: Timed, b: Timed): number {
  const [one = '~', other = '~'] = [a, b].map((row) => row.received_at?.slice(0, -1));
  if (one !== other) return one < other ? -1 : 1;
  return a.file_position - b.file_position || Number(a.record_number - b.record_number);
}

/** The deliveries closest to the id, and one more than can be listed if there are as many. */
function nearest(session: Session, { deliveries }: Family, settings: ReconcileSettings): Promise<(Judged & Place)[]> {
  const timely = eligible(sql`FROM delivery`, BigInt(settings.cutoff));
  const standing = FEEDS.map((feed) =>
    withoutOverruled(sql`FROM ${timely} WHERE source = ${feed}`, choicesIn(feed, settings.choices)),
  );
  const judged = sql`
    SELECT source, ${SHOWN}, precedence, place IN (SELECT place FROM ${timely}) AS is_eligible,
      ${settings.choices ? sql`place NOT IN (SELECT place FROM ${unionAll(standing)})` : false} AS is_overruled
    FROM delivery ORDER BY hops, source <> 'order', source, record_id, place LIMIT ${MAX_DELIVERIES + 1}`;
  return readRows(
    session,
    sql`WITH delivery AS (SELECT *, (file_position, record_number, source, kind) AS place FROM ${deliveries}) FROM ${judged}`,
  );
}

/** The exports' disputes, fees and other rows that have one of the names in one of the columns. */
async function asideNaming(
  session: Session,
  sources: Sources,
  columns: string[],
  names: readonly string[],
): Promise<Aside[]> {
  if (!sources.hasExports) return [];
  const isNamed = joinSql(
    columns.map((column) => isAmong(identifier(column), names)),
    ' OR ',
  );
  return readRows(
    session,
    sql`
      SELECT NULL::VARCHAR AS source, ${SHOWN}, payment_id, order_ref FROM ${await sources.entries('aside')}
      WHERE ${isNamed} ORDER BY file_position, record_number LIMIT ${MAX_DELIVERIES}`,
  );
}

async function accountsOf(home: Home, run: Run, session: Session, { deliveries, names }: Family): Promise<Accounts> {
  const layer = layerOf(home, run.id);
  const findings = await findingsOf(home, layer, sql`SELECT DISTINCT source, record_id FROM ${deliveries}`);
  // Deliveries with no id are not one record.
  const exceptions = await session.materialize(sql`
    SELECT exception.* FROM ${findings.exceptions} AS exception SEMI JOIN ${deliveries} AS delivery
    ON exception.source = delivery.source AND exception.record_id IS NOT DISTINCT FROM delivery.record_id
      AND (exception.record_id <> '' OR exception.parent_id IS NOT DISTINCT FROM delivery.parent_id
        AND exception.posted_at IS NOT DISTINCT FROM delivery.posted_at)`);
  const repeated = await session.materialize(findings.repeated);
  const ofFeed = (feed: Feed): Relation => sql`SELECT ${DELIVERY_COLUMNS} FROM ${deliveries} WHERE source = ${feed}`;
  const books = { ...findings, exceptions, repeated, cutoff: BigInt(layer.facts.cutoff), deliveries: byFeed(ofFeed) };
  const isNamed = isAmong(sql`order_id`, [...names.order]);
  return {
    orders: await session.all(sql`FROM ${books.orders} WHERE ${isNamed} ORDER BY order_id`),
    ledger: await readRows(session, sql`FROM ${ledger(books)} ORDER BY posted_at, source, record_id`),
    exceptions: await readRows(session, sql`FROM ${worthListing(exceptions, deliveries)} ORDER BY ALL`),
    leftOut: await session.all(
      sql`SELECT DISTINCT source, record_id, left_out FROM ${repeated} WHERE left_out IS NOT NULL`,
    ),
  };
}

/** A placeholder id such as "N/A" has an exception for each row that bears it. The family's own are always listed. */
const worthListing = (exceptions: Relation, deliveries: Relation): Relation => sql`
  FROM ${exceptions}
  QUALIFY row_number() OVER (PARTITION BY source, record_id, reason ORDER BY ${PAYLOAD}, received_at) <= ${MAX_TERMS}
    OR hash(source, ${PAYLOAD}) IN (SELECT hash(source, ${PAYLOAD}) FROM ${deliveries})`;

function sumsOf(order: OrderRow, ledger: readonly LedgerRow[]): Omit<OrderSums, 'order_number'> {
  const termsUnder = (source: Feed, parents: ReadonlySet<string | null>): OrderSums['captures'] =>
    ledger
      .filter((row) => row.source === source && row.status === 'attributed' && parents.has(row.parent_id))
      .map(({ record_id, amount_minor }) => ({ record_id, amount_minor }));
  const captures = termsUnder('capture', new Set([order.order_id]));
  const refunds = termsUnder('refund', new Set(captures.map((capture) => capture.record_id)));
  const terms = { captures: captures.slice(0, MAX_TERMS), refunds: refunds.slice(0, MAX_TERMS) };
  return { ...order, ...terms, rule: orderRuleOf(order.status, order.expected_minor === 0n) };
}
