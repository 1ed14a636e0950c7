import { DAY_MS, HOUR_MS } from '../../core/days.js';
import { jsonOf, type Title } from '../../sources/pulled/report.js';
import type {
  Connection,
  OrdersData,
  PaymentsData,
  SHOPIFY_PAGES,
  ShopifyPayout,
} from '../../sources/pulled/shopify.js';
import type { Gap } from '../../store/pulls.js';
import { type Connector, type Draft, isoDate, isoTime, type Pulling, type Trial } from '../connector.js';
import type { Answer, Journal } from '../journal.js';
import type { SourceOf } from '../options.js';
import { AdminApi, isTooCostly, type Reply, withholdsCustomers } from './admin-api.js';
import { ACCESS, BALANCE_TRANSACTIONS, ORDERS, PAYOUTS } from './queries.js';

const PAGE_SIZE = 250;
/** Shopify pages through 25,000 records at most, so a longer list is begun again from the time that it has reached. */
const MOST_RECORDS = 24_000;
/** Without the scope read_all_orders, an app sees no order that is older. */
const VISIBLE_DAYS = 60;
/** A payout that looked paid may still come back from the bank. */
const PAYOUTS_WATCHED_MS = 14 * DAY_MS;

const SEE_ALL = 'Give the app the scope read_all_orders';
const OLD_ORDERS = `Shopify shows no change to an order that is over ${VISIBLE_DAYS} days old, such as a late refund. ${SEE_ALL}.`;
const NO_CUSTOMERS =
  "Shopify withholds customers' names and e-mail addresses from the app, so no payment is matched by them.";

interface Cursor {
  /** Of the orders. */
  through: number;
  /** Some pull was made without read_all_orders. */
  wasLimited: boolean;
  /** Orders from before this time may never have been seen. */
  unseenUntil?: number | undefined;
  payments?: { through: number; payoutStatuses: Record<string, string> } | undefined;
}

interface Listing<Data, Node> {
  list: string;
  query: string;
  /** The search term by which it is sorted, and a record's value of it. */
  timeTerm: string;
  timeOf(node: Node): string;
  connectionIn(data: Data): Connection<Node> | undefined;
}

const listing = <Data, Node>(definition: Listing<Data, Node>): Listing<Data, Node> => definition;

const ORDER_LIST = listing({
  list: 'orders',
  query: ORDERS,
  connectionIn: (data: OrdersData) => data.orders,
  timeTerm: 'updated_at',
  timeOf: (order) => order.updatedAt,
});
const PAYOUT_LIST = listing({
  list: 'payouts',
  query: PAYOUTS,
  connectionIn: (data: PaymentsData) => data.shopifyPaymentsAccount.payouts,
  timeTerm: 'issued_at',
  timeOf: (payout) => payout.issuedAt,
});
const BALANCE_LIST = listing({
  list: 'balance transactions',
  query: BALANCE_TRANSACTIONS,
  connectionIn: (data: PaymentsData) => data.shopifyPaymentsAccount.balanceTransactions,
  timeTerm: 'processed_at',
  timeOf: (row) => row.transactionDate,
});

const from = (term: string, time: number): string => `${term}:>='${isoTime(time)}'`;

export class Shopify implements Connector<Cursor> {
  readonly identity: unknown;
  readonly #source: SourceOf<'shopify'>;
  readonly #admin: AdminApi;
  #pageSize = PAGE_SIZE;
  #lacksCustomers = false;

  constructor(source: SourceOf<'shopify'>, signal: AbortSignal) {
    this.identity = { host: new URL(source.host).origin, transactions: source.transactions };
    this.#source = source;
    this.#admin = new AdminApi(source, signal);
  }

  async pull({ cursor, since, journal, scratchFile, commit }: Pulling<Cursor>): Promise<void> {
    const access = await journal.page({ list: 'access', request: ACCESS }, () => this.#admin.ask(ACCESS));
    const { seesAll, timezone } = this.#accessIn(access);
    const through = Date.parse(access.answeredAt);
    const visibleFrom = seesAll ? since : through - VISIBLE_DAYS * DAY_MS;

    // Once the app may see all orders, those that were hidden are fetched.
    const start = this.#startAfter(cursor?.wasLimited && seesAll ? undefined : cursor?.through, since);
    await this.#list(journal, ORDER_LIST, start, [from('created_at', since)]);
    const payments = this.#source.payments ? await this.#pullPayments(journal, cursor, since, through) : undefined;

    const title = {
      since: isoTime(since),
      through: isoTime(through),
      timezone,
      visibleDays: seesAll ? undefined : VISIBLE_DAYS,
      hasAllTransactions: this.#source.transactions === 'all',
    } satisfies Omit<Title, 'report'>;
    const draft = async (report: keyof typeof SHOPIFY_PAGES): Promise<Draft> => {
      const path = scratchFile();
      const records = await journal.copyTo(path, { report, ...title }, ['access']);
      return { part: report.replace('shopify-', ''), path, records };
    };
    const drafts = [await draft('shopify-orders')];
    // Its pages are those of the orders, so without records it has nothing to prove.
    drafts.push(...[await draft('shopify-transactions')].filter(({ records }) => records > 0));
    if (payments) drafts.push(await draft('shopify-payments'));

    const lastSeen = Math.max(since, cursor?.through ?? since);
    const stillUnseen = seesAll ? undefined : cursor?.unseenUntil;
    const unseenUntil = lastSeen < visibleFrom ? visibleFrom : stillUnseen;
    const gaps = unseenUntil !== undefined && unseenUntil > since ? [gapBefore(unseenUntil, since)] : [];
    const notices = [...(visibleFrom > since ? [OLD_ORDERS] : []), ...(this.#lacksCustomers ? [NO_CUSTOMERS] : [])];
    await commit(drafts, { through, wasLimited: !seesAll, unseenUntil, payments }, { through, gaps, notices });
  }

  async trial(): Promise<Trial> {
    const { seesAll } = this.#accessIn(await this.#admin.ask(ACCESS));
    const one = { first: 1, query: '' };
    const lacksCustomers = withholdsCustomers(jsonOf(await this.#admin.ask(ORDERS, one)));
    for (const query of this.#source.payments ? [PAYOUTS, BALANCE_TRANSACTIONS] : []) await this.#admin.ask(query, one);
    const advice = [...(seesAll ? [] : [OLD_ORDERS]), ...(lacksCustomers ? [NO_CUSTOMERS] : [])];
    return {
      detail: `Shopify lists orders${this.#source.payments ? ' and Shopify Payments' : ''}`,
      advice: advice.join(' ') || undefined,
    };
  }

  #startAfter(through: number | undefined, since: number): number {
    return through === undefined ? since : Math.max(since, through - this.#source.overlapHours * HOUR_MS);
  }

  #accessIn(answer: Answer): { seesAll: boolean; timezone: string } {
    type Access = { currentAppInstallation: { accessScopes: { handle: string }[] }; shop: { ianaTimezone: string } };
    const { currentAppInstallation, shop } = jsonOf<{ data: Access }>(answer).data;
    const scopes = currentAppInstallation.accessScopes.map(({ handle }) => handle);
    return { seesAll: scopes.includes('read_all_orders'), timezone: shop.ianaTimezone };
  }

  /** A transaction joins its payout days after it was made, so each payout's are listed again when its status changes. */
  async #pullPayments(journal: Journal, cursor: Cursor | undefined, since: number, through: number) {
    const last = cursor?.payments;
    const start = this.#startAfter(last?.through, since);
    const payouts: ShopifyPayout[] = [];
    await this.#list(journal, PAYOUT_LIST, Math.max(since, start - PAYOUTS_WATCHED_MS), [], (each) =>
      payouts.push(each),
    );
    await this.#list(journal, BALANCE_LIST, start);
    for (const { legacyResourceId: id, status } of payouts) {
      const isKnown = start === since || last?.payoutStatuses[id] === status;
      if (!isKnown) await this.#list(journal, BALANCE_LIST, since, [`payments_transfer_id:${id}`]);
    }
    const payoutStatuses = Object.fromEntries(
      payouts.map(({ legacyResourceId, status }) => [legacyResourceId, status]),
    );
    return { through, payoutStatuses };
  }

  /** Goes through the records from a time on, oldest first, so that one which changes meanwhile comes again at the end. */
  async #list<Data, Node>(
    journal: Journal,
    { list, query, connectionIn, timeTerm, timeOf }: Listing<Data, Node>,
    since: number,
    terms: readonly string[] = [],
    visit: (node: Node) => void = () => {},
  ): Promise<void> {
    let place = { start: since, after: null as string | null, records: 0 };
    for (;;) {
      const search = [from(timeTerm, place.start), ...terms].join(' AND ');
      const variables = { first: this.#pageSize, after: place.after, query: search };
      const request = JSON.stringify({ query, variables });
      const page = await journal.page({ list, request }, () => this.#admin.ask(query, variables));
      const reply = jsonOf<Reply<Data>>(page);
      if (isTooCostly(reply)) {
        if (this.#pageSize === 1) throw this.#admin.api.unexpected(page, 'even one record costs too much');
        this.#pageSize = Math.floor(this.#pageSize / 2);
        continue;
      }
      this.#lacksCustomers ||= withholdsCustomers(reply);
      const { nodes, pageInfo } = connectionIn(reply.data as Data) as Connection<Node>;
      for (const node of nodes) visit(node);
      if (!pageInfo.hasNextPage) return;

      const [last, records] = [nodes.at(-1), place.records + nodes.length];
      const reached = last && records >= MOST_RECORDS ? Date.parse(timeOf(last)) : place.start;
      if (reached > place.start) place = { start: reached, after: null, records: 0 };
      else if (pageInfo.endCursor && pageInfo.endCursor !== place.after)
        place = { ...place, after: pageInfo.endCursor, records };
      else throw this.#admin.api.unexpected(page, 'its list does not go on');
    }
  }
}

const gapBefore = (unseenUntil: number, since: number): Gap => ({
  after: since,
  sentence:
    `Shopify shows only the last ${VISIBLE_DAYS} days of orders, so some from before ${isoDate(unseenUntil)} were not pulled. ` +
    `${SEE_ALL}. Or give an export of the earlier orders, and set "since" to a later day.`,
});
