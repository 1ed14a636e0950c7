import { HOUR_MS } from '../core/days.js';
import { jsonOf } from '../sources/pulled/report.js';
import { type BalanceTransaction, type StripeList, type StripeSource, sourceOf } from '../sources/pulled/stripe.js';
import type { Gap } from '../store/pulls.js';
import { Api } from './api.js';
import { type Connector, earliest, isoDate, isoTime, type Pulling, type Trial } from './connector.js';
import type { Answer, Journal } from './journal.js';
import type { SourceOf } from './options.js';

/** Without it, the shape of an answer would depend on the account's settings. */
const API_VERSION = '2026-12-16.endive';
const PAGE_SIZE = '100';
const WITH_SOURCES = { 'expand[0]': 'data.source' };
const PERMISSIONS = 'Balance, Balance transaction sources, Charges and refunds, Disputes and Payouts';
const OPEN_DISPUTE = /^(appeal_)?(needs_response|under_review)$/;

const LISTS = {
  'balance transactions': '/v1/balance_transactions',
  payouts: '/v1/payouts',
  disputes: '/v1/disputes',
} as const;

type List = keyof typeof LISTS;
type Dated = StripeSource & { created: number };

interface Cursor {
  through: number;
  /** The payouts of the last pull whose transactions have been listed, each with the state that it was in. */
  listedPayouts: string[];
  /** When the oldest payout was made of those that Stripe could not yet list, or that had yet to arrive. */
  waitingSince?: number | undefined;
  /** When each undecided dispute was opened, by its id. */
  openDisputes: Record<string, number>;
}

const createdSince = (time: number): Record<string, string> => ({ 'created[gte]': String(Math.floor(time / 1000)) });

export class Stripe implements Connector<Cursor> {
  readonly identity: unknown;
  readonly #source: SourceOf<'stripe'>;
  readonly #api: Api;
  readonly #key: string;

  constructor(source: SourceOf<'stripe'>, signal: AbortSignal) {
    this.#source = source;
    this.#api = new Api(source, signal);
    this.#key = this.#api.secrets.fromEnvironment(source.keyEnv);
    this.identity = { host: new URL(source.host).origin, isTestMode: /^[rs]k_test_/.test(this.#key) };
  }

  async pull({ cursor, since, journal, scratchFile, commit }: Pulling<Cursor>): Promise<void> {
    const overlap = this.#source.overlapHours * HOUR_MS;
    const start = Math.max(since, cursor ? cursor.through - overlap : since);
    const openDisputes = { ...cursor?.openDisputes };
    const listTransactions = (filter: Record<string, string>, about?: Record<string, string>): Promise<number> =>
      this.#list<BalanceTransaction>(journal, 'balance transactions', { ...filter, ...WITH_SOURCES }, about, (row) => {
        const { object, id = '', status = '', created = row.created } = sourceOf(row);
        if (object === 'dispute' && OPEN_DISPUTE.test(status)) openDisputes[id] = created * 1000;
      });

    const through = await listTransactions(createdSince(start));

    // A transaction does not name its payout, so each new payout's transactions are listed once more under it.
    // Its day can still move until it has arrived, so it is listed again then.
    const isDue = ({ arrival_date: arrival = 0 }: Dated): boolean => arrival * 1000 > through;
    const stateOf = (payout: Dated): string => (isDue(payout) ? `${payout.id} due` : payout.id);
    const payouts = await this.#all(journal, 'payouts', Math.min(start, cursor?.waitingSince ?? start));
    const listable = payouts.filter((payout) => payout.automatic && payout.reconciliation_status === 'completed');
    const unlisted = listable.filter((payout) => !cursor?.listedPayouts.includes(stateOf(payout)));
    for (const { id, arrival_date: arrival = 0 } of unlisted) {
      await listTransactions({ payout: id }, { payout: id, arrival: isoTime(arrival * 1000) });
    }

    // A dispute that is lost moves no more money, so no new transaction tells of it.
    const oldestDispute = earliest(Object.values(cursor?.openDisputes ?? {}));
    const disputes = oldestDispute === undefined ? [] : await this.#all(journal, 'disputes', oldestDispute);
    for (const { id, status = '' } of disputes.filter((dispute) => dispute.id in openDisputes)) {
      if (OPEN_DISPUTE.test(status)) continue;
      if (status === 'lost') await listTransactions({ source: id });
      delete openDisputes[id];
    }

    const waiting = payouts.filter((payout) => payout.reconciliation_status === 'in_progress');
    const waitingSince = earliest([...waiting, ...listable.filter(isDue)].map(({ created }) => created * 1000));
    const path = scratchFile();
    const title = { report: 'stripe-balance', since: isoTime(since), through: isoTime(through) } as const;
    const records = await journal.copyTo(path, title, ['payouts', 'disputes']);
    await commit(
      [{ part: 'balance', path, records }],
      { through, listedPayouts: listable.map(stateOf), waitingSince, openDisputes },
      { through, gaps: waiting.map(gapOf), notices: [] },
    );
  }

  async trial(): Promise<Trial> {
    await this.#get(`${LISTS['balance transactions']}?${new URLSearchParams({ limit: '1', ...WITH_SOURCES })}`);
    await this.#get(`${LISTS.payouts}?limit=1`);
    await this.#get(`${LISTS.disputes}?limit=1`);
    const advice = `The key can also move money. Use a restricted key that may only read ${PERMISSIONS}.`;
    return {
      detail: 'Stripe lists balance transactions, payouts and disputes',
      advice: this.#key.startsWith('sk_') ? advice : undefined,
    };
  }

  async #all(journal: Journal, list: List, since: number): Promise<Dated[]> {
    const items: Dated[] = [];
    await this.#list<Dated>(journal, list, createdSince(since), undefined, (item) => items.push(item));
    return items;
  }

  /** Goes through a list, newest first. Gives the time of its first page, since which it has missed nothing older. */
  async #list<Item extends { id: string }>(
    journal: Journal,
    list: List,
    filter: Record<string, string>,
    about: Record<string, string> | undefined,
    visit: (item: Item) => void,
  ): Promise<number> {
    const query = new URLSearchParams({ limit: PAGE_SIZE, ...filter });
    let beganAt: number | undefined;
    for (;;) {
      const path = `${LISTS[list]}?${query}`;
      const page = await journal.page({ list, request: `GET ${path}`, about }, () => this.#get(path));
      beganAt ??= Date.parse(page.answeredAt);
      const { data, has_more: hasMore } = jsonOf<StripeList<Item>>(page);
      for (const item of data) visit(item);
      if (!hasMore) return beganAt;
      const last = data.at(-1)?.id;
      if (!last || last === query.get('starting_after')) throw this.#api.unexpected(page, 'its list does not go on');
      query.set('starting_after', last);
    }
  }

  async #get(path: string): Promise<Answer> {
    const headers = { authorization: `Bearer ${this.#key}`, 'stripe-version': API_VERSION };
    const answer = await this.#api.send(path, { headers });
    const remedy = `In Stripe's Dashboard, give a restricted key read permission for ${PERMISSIONS}.`;
    const { keyEnv } = this.#source;
    if (answer.status === 401)
      throw this.#api.refused(`Stripe does not know the key in ${keyEnv}, or it has expired`, remedy);
    if (answer.status === 403) {
      // The rest of Stripe's message quotes a part of the key.
      const lacking = answer.body.toString().match(/\brak_[a-z_]+/g) ?? [`to read ${path.split('?')[0]}`];
      throw this.#api.refused(`the key in ${keyEnv} lacks the permission ${[...new Set(lacking)].join(', ')}`, remedy);
    }
    const { data, error } = this.#api.json<{ data: unknown; error: { message: string } }>(answer);
    if (answer.status === 200 && Array.isArray(data)) return answer;
    throw this.#api.unexpected(answer, error?.message);
  }
}

const gapOf = ({ id, created }: Dated): Gap => ({
  after: created * 1000,
  sentence: `Stripe cannot say yet which transactions its payout ${id} of ${isoDate(created * 1000)} holds. Run again later.`,
});
