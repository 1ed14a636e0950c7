import ky, { type AfterResponseHook } from 'ky';
import { AccessToken } from '../access-token.js';
import { Api } from '../api.js';
import type { Answer } from '../journal.js';
import type { SourceOf } from '../options.js';
import { API_VERSION } from './queries.js';

export interface Reply<Data = unknown> {
  data?: Data;
  errors?: { message?: string; path?: (string | number)[]; extensions?: { code?: string } }[] | string;
  extensions?: {
    cost?: { requestedQueryCost: number; throttleStatus?: { currentlyAvailable: number; restoreRate: number } };
  };
}

const ORDER_SCOPES = 'read_orders and read_all_orders';
const PAYMENT_SCOPES = 'read_shopify_payments_accounts and read_shopify_payments_payouts';
const GRANT_ORDERS = `Give the app the scopes ${ORDER_SCOPES}, and install it on the shop.`;
const GRANT_PAYMENTS = `Give the app the scopes ${PAYMENT_SCOPES}. If the shop has no Shopify Payments, set "payments: false".`;

const errorsIn = ({ errors = [] }: Reply) => (typeof errors === 'string' ? [{ message: errors }] : errors);

const hasCode = (reply: Reply, code: string): boolean =>
  errorsIn(reply).some((error) => 'extensions' in error && error.extensions?.code === code);

export const isTooCostly = (reply: Reply): boolean => hasCode(reply, 'MAX_COST_EXCEEDED');

/** On some plans an app gets no personal data. The rest of each order still comes. */
const isAboutCustomer = (error: ReturnType<typeof errorsIn>[number]): boolean =>
  'path' in error && error.path?.some((field) => field === 'email' || field === 'billingAddress') === true;

export const withholdsCustomers = (reply: Reply): boolean => errorsIn(reply).some(isAboutCustomer);

/** Shopify throttles under HTTP 200, and says how fast the points come back that the query needs. */
const waitIfThrottled: AfterResponseHook = async (_request, _options, response) => {
  const reply: Reply = Object(await response.json().catch(() => ({})));
  if (!hasCode(reply, 'THROTTLED')) return undefined;
  const { requestedQueryCost = 0, throttleStatus } = reply.extensions?.cost ?? {};
  if (!throttleStatus?.restoreRate) return ky.retry();
  const lacking = Math.max(1, requestedQueryCost - throttleStatus.currentlyAvailable);
  return ky.retry({ delay: Math.ceil((1000 * lacking) / throttleStatus.restoreRate) });
};

/** A shop's GraphQL endpoint. */
export class AdminApi {
  readonly api: Api;
  readonly #token: Pick<AccessToken, 'use'>;
  readonly #credential: string;

  constructor(source: SourceOf<'shopify'>, signal: AbortSignal) {
    const { tokenEnv, clientIdEnv = '', clientSecretEnv = '' } = source;
    const api = new Api(source, signal);
    this.api = api;
    this.#credential = tokenEnv ?? `${clientIdEnv} and ${clientSecretEnv}`;
    if (tokenEnv) {
      const token = api.secrets.fromEnvironment(tokenEnv);
      this.#token = { use: (send) => send(token) };
      return;
    }
    const body = new URLSearchParams({
      grant_type: 'client_credentials',
      client_id: api.secrets.fromEnvironment(clientIdEnv),
      client_secret: api.secrets.fromEnvironment(clientSecretEnv),
    });
    const request = (): Promise<Answer> => api.send('/admin/oauth/access_token', { method: 'post', body });
    this.#token = new AccessToken(api, request, () => this.#notAccepted());
  }

  /** Gives an answer that has the data, or that says that the query costs too much. */
  async ask(query: string, variables: object = {}): Promise<Answer> {
    const answer = await this.#token.use((token) =>
      this.api.send(`/admin/api/${API_VERSION}/graphql.json`, {
        method: 'post',
        headers: { 'x-shopify-access-token': token },
        json: { query, variables },
        hooks: { afterResponse: [waitIfThrottled] },
      }),
    );
    if (answer.status === 401 || answer.status === 403) throw this.#notAccepted();
    const reply = this.api.json<Reply<{ shopifyPaymentsAccount?: unknown }>>(answer);
    // Reading goes by the status, and this answer has no records.
    if (isTooCostly(reply)) return { ...answer, status: 413 };

    const [error] = errorsIn(reply).filter((each) => !isAboutCustomer(each));
    const isDenied = error && hasCode({ errors: [error] }, 'ACCESS_DENIED');
    if (
      query.includes('shopifyPaymentsAccount') &&
      (isDenied || (!error && reply.data?.shopifyPaymentsAccount === null))
    ) {
      throw this.api.refused('the app is shown no Shopify Payments account', GRANT_PAYMENTS);
    }
    if (isDenied) throw this.api.refused('the app may not read orders', GRANT_ORDERS);
    if (error || answer.status !== 200 || !reply.data) throw this.api.unexpected(answer, error?.message);
    return answer;
  }

  #notAccepted(): Error {
    return this.api.refused(`Shopify does not accept ${this.#credential}`, GRANT_ORDERS);
  }
}
