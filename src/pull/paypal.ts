import { DAY_MS, HOUR_MS } from '../core/days.js';
import type { SearchPage } from '../sources/pulled/paypal.js';
import { jsonOf } from '../sources/pulled/report.js';
import type { Gap } from '../store/pulls.js';
import { AccessToken } from './access-token.js';
import { Api } from './api.js';
import { type Connector, isoDate, isoTime, type Pulling, type Trial } from './connector.js';
import type { Answer, Journal } from './journal.js';
import type { SourceOf } from './options.js';

const PAGE_SIZE = 500;
/** PayPal takes 31 days at most. */
const WINDOW_MS = 30 * DAY_MS;
const SHORTEST_WINDOW_MS = 2000;
const MOST_RESULTS = 10_000;
const LAG_MS = 3 * HOUR_MS;
/** It goes back three years, less a margin for the time that a pull takes. */
const HISTORY_MS = (3 * 365 - 1) * DAY_MS;
/** A payment that nobody claims is returned after 30 days. */
const LONGEST_PENDING_MS = 32 * DAY_MS;

const PERMISSION = 'Turn on "Transaction search" among the features of the app. That can take nine hours to apply.';
const LAG =
  'PayPal lists a transaction up to three hours after it was made, so run the job that long after the cutoff.';

interface Cursor {
  through: number;
  /** When the oldest transaction began of those that were pending. It keeps that date when it completes. */
  pendingSince?: number | undefined;
  /** The books began before PayPal's history does, which was at this time. */
  lostUntil?: number | undefined;
}

interface Refusal {
  name: string;
  message: string;
}

type Window = { start: number; end: number };

/** `pending` are the times of the pending transactions. */
type Searched = { refreshedAt: number | undefined; pending: number[] } | 'too large' | 'too recent';

function verdictOn(answer: Answer): 'too large' | 'too recent' | undefined {
  const { name, message = '' } = jsonOf<Partial<Refusal>>(answer);
  if (name === 'RESULTSET_TOO_LARGE') return 'too large';
  return /start date is not available/i.test(message) ? 'too recent' : undefined;
}

const pathOf = ({ start, end }: Window, page: number, pageSize = PAGE_SIZE): string =>
  `/v1/reporting/transactions?${new URLSearchParams({
    start_date: isoTime(start),
    end_date: isoTime(end),
    fields: 'transaction_info,payer_info',
    // Otherwise one id can stand for two rows.
    balance_affecting_records_only: 'Y',
    page_size: String(pageSize),
    page: String(page),
  })}`;

export class PayPal implements Connector<Cursor> {
  readonly identity: unknown;
  readonly #source: SourceOf<'paypal'>;
  readonly #api: Api;
  readonly #token: AccessToken;

  constructor(source: SourceOf<'paypal'>, signal: AbortSignal) {
    const { clientIdEnv, clientSecretEnv, host } = source;
    const api = new Api(source, signal);
    const client = [clientIdEnv, clientSecretEnv].map((variable) => api.secrets.fromEnvironment(variable));
    const headers = { authorization: `Basic ${api.secrets.add(Buffer.from(client.join(':')).toString('base64'))}` };
    const body = new URLSearchParams({ grant_type: 'client_credentials' });
    const remedy = `Copy both from the app in PayPal's Developer Dashboard. A sandbox app needs its own "host". ${PERMISSION}`;
    this.identity = { host: new URL(host).origin };
    this.#source = source;
    this.#api = api;
    this.#token = new AccessToken(
      api,
      () => api.send('/v1/oauth2/token', { method: 'post', headers, body }),
      () => api.refused(`PayPal does not accept ${clientIdEnv} and ${clientSecretEnv}`, remedy),
    );
  }

  async pull({ cursor, since, journal, scratchFile, commit }: Pulling<Cursor>): Promise<void> {
    const now = await this.#clock(journal);
    const afterLast = cursor ? cursor.through - this.#source.overlapHours * HOUR_MS : since;
    const wanted = Math.max(since, Math.min(afterLast, cursor?.pendingSince ?? afterLast));
    const lostUntil = wanted < now - HISTORY_MS ? now - HISTORY_MS : cursor?.lostUntil;

    let start = Math.max(wanted, now - HISTORY_MS);
    let length = WINDOW_MS;
    let refreshedAt = now;
    let pendingSince: number | undefined;
    while (start < Math.min(now, refreshedAt)) {
      const end = Math.min(start + length, now);
      const searched = await this.#search(journal, { start, end });
      if (searched === 'too recent') break;
      if (searched === 'too large') {
        if (end - start < SHORTEST_WINDOW_MS)
          throw this.#api.unexpected({ status: 400 }, 'one second has too many rows');
        length = Math.floor((end - start) / 2000) * 1000;
        continue;
      }
      refreshedAt = Math.min(refreshedAt, searched.refreshedAt ?? now - LAG_MS);
      for (const time of searched.pending.filter((each) => each > now - LONGEST_PENDING_MS)) {
        pendingSince = Math.min(pendingSince ?? time, time);
      }
      start = end;
    }

    const through = Math.max(Math.min(start, refreshedAt), cursor?.through ?? 0);
    const path = scratchFile();
    const title = { report: 'paypal-search', since: isoTime(since), through: isoTime(through) } as const;
    const records = await journal.copyTo(path, title, []);
    const gaps = lostUntil !== undefined && lostUntil > since ? [gapBefore(lostUntil, since)] : [];
    await commit(
      [{ part: 'transactions', path, records }],
      { through, pendingSince, lostUntil },
      { through, lag: LAG, gaps, notices: [] },
    );
  }

  async trial(): Promise<Trial> {
    const now = Date.parse((await this.#token.renew()).answeredAt);
    await this.#get(pathOf({ start: now - DAY_MS, end: now - DAY_MS + 60_000 }, 1, 1));
    return { detail: 'PayPal allows the transaction search' };
  }

  /** The windows depend on the time, so a pull that is resumed must go by the same. The token itself is not kept. */
  async #clock(journal: Journal): Promise<number> {
    const { answeredAt } = await journal.page({ list: 'clock', request: 'the time' }, async () => {
      const { answeredAt } = await this.#token.renew();
      return { status: 200, answeredAt, body: Buffer.alloc(0) };
    });
    return Date.parse(answeredAt);
  }

  async #search(journal: Journal, window: Window): Promise<Searched> {
    const pending: number[] = [];
    let first: SearchPage | undefined;
    let rows = 0;
    for (let number = 1, pages = 1; number <= pages; number++) {
      const path = pathOf(window, number);
      const page = await journal.page({ list: 'transactions', request: `GET ${path}` }, () => this.#get(path));
      const verdict = verdictOn(page);
      if (verdict) return verdict;
      const found = jsonOf<SearchPage>(page);
      if (found.total_items > MOST_RESULTS) return 'too large';
      first ??= found;
      pages = Math.min(found.total_pages, MOST_RESULTS / PAGE_SIZE);
      for (const { transaction_info: info } of found.transaction_details ?? []) {
        rows++;
        if (info.transaction_status === 'P') pending.push(Date.parse(info.transaction_initiation_date));
      }
    }
    const { total_items: promised = 0, last_refreshed_datetime: refreshed = '' } = first ?? {};
    if (rows < promised)
      throw this.#api.unexpected({ status: 200 }, `its pages have ${rows} of ${promised} transactions`);
    return { refreshedAt: Date.parse(refreshed) || undefined, pending };
  }

  async #get(path: string): Promise<Answer> {
    const answer = await this.#token.use((token) =>
      this.#api.send(path, { headers: { authorization: `Bearer ${token}` } }),
    );
    if (answer.status === 401 || answer.status === 403) {
      throw this.#api.refused(`the app of ${this.#source.clientIdEnv} may not search transactions`, PERMISSION);
    }
    const { total_pages: pages, message } = this.#api.json<SearchPage & Refusal>(answer);
    if (answer.status === 200 ? Number.isInteger(pages) : verdictOn(answer)) return answer;
    throw this.#api.unexpected(answer, message);
  }
}

const gapBefore = (lostUntil: number, since: number): Gap => ({
  after: since,
  sentence:
    `PayPal lists only three years, so nothing before ${isoDate(lostUntil)} was pulled. ` +
    'Give a download of the earlier days, and set "since" to a later day.',
});
