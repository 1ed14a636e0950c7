// What `pull:` may hold in `daybook.yaml`. It names the environment variables that hold secrets, and never a secret.
import { group, listOf } from '../core/options/collections.js';
import { BadValue, inside, type Kind, type Schema, type Spot } from '../core/options/schema.js';
import { anyText, date, matching, oneOf, textThat, wholeNumber, yesOrNo } from '../core/options/values.js';

// In capitals, so that a key that was pasted here by mistake is refused before it is stored or shown.
const variable = matching(
  /^[A-Z_][A-Z0-9_]{0,62}$/,
  'the name of an environment variable in capitals, never the secret',
);

const LOOPBACK = ['localhost', '127.0.0.1', '[::1]'];

function isOrigin(text: string): boolean {
  const url = URL.parse(text);
  if (!url || url.href !== `${url.origin}/`) return false;
  return url.protocol === 'https:' || (url.protocol === 'http:' && LOOPBACK.includes(url.hostname));
}

const host = textThat(isOrigin, 'an https:// address with no path and no password');

const EVERY_SOURCE = {
  name: {
    kind: matching(/^[a-z0-9][a-z0-9_-]{0,39}$/, 'a name of up to 40 small letters, digits, dashes and underscores'),
    help: 'Tell two accounts of one kind apart by this name.',
    defaultInWords: 'the kind',
  },
  overlapHours: {
    kind: wholeNumber(0, 2400),
    help: 'Start each pull this many hours before the end of the last one.',
    default: 24,
  },
} as const satisfies Schema;

const EVERY_API = {
  since: { kind: date, help: 'Pull from this day on.', defaultInWords: 'the day on which the books begin' },
  ...EVERY_SOURCE,
} as const satisfies Schema;

const STRIPE = {
  keyEnv: { kind: variable, help: 'Take a restricted key from this environment variable.', required: true },
  host: { kind: host, help: 'Reach the API at this address.', default: 'https://api.stripe.com' },
  ...EVERY_API,
} as const satisfies Schema;

const SHOPIFY = {
  host: { kind: host, help: 'Reach the shop at this address, such as https://example.myshopify.com.', required: true },
  clientIdEnv: { kind: variable, help: "Take the app's client id from this environment variable." },
  clientSecretEnv: { kind: variable, help: "Take the app's client secret from this environment variable." },
  tokenEnv: {
    kind: variable,
    help: 'Take an access token from this environment variable, in place of a client id and secret.',
  },
  payments: { kind: yesOrNo, help: 'Also pull Shopify Payments.', default: true },
  transactions: {
    kind: oneOf(['own', 'all']),
    help: "Count only the orders' transactions that Shopify alone can show, or all of them.",
    default: 'own',
  },
  ...EVERY_API,
} as const satisfies Schema;

const PAYPAL = {
  clientIdEnv: { kind: variable, help: "Take the app's client id from this environment variable.", required: true },
  clientSecretEnv: { kind: variable, help: "Take the app's secret from this environment variable.", required: true },
  host: { kind: host, help: 'Reach the API at this address.', default: 'https://api-m.paypal.com' },
  ...EVERY_API,
} as const satisfies Schema;

const feedQuery = group({
  query: { kind: anyText, help: "Give a SELECT that returns the feed's columns and the cursor.", required: true },
  cursor: {
    kind: anyText,
    help: "Name the query's column of times or whole numbers that rises as rows are written.",
    required: true,
  },
});

const POSTGRES = {
  urlEnv: { kind: variable, help: 'Take a postgres:// URL from this environment variable.', required: true },
  orders: { kind: feedQuery, help: 'Give the query for what was ordered.' },
  captures: { kind: feedQuery, help: 'Give the query for what was paid.' },
  refunds: { kind: feedQuery, help: 'Give the query for what was paid back.' },
  ...EVERY_SOURCE,
  overlapIds: {
    kind: wholeNumber(0),
    help: 'Start each pull this many numbers back, if the cursor is a whole number.',
    default: 1000,
  },
} as const satisfies Schema;

export const SOURCE_OPTIONS = { stripe: STRIPE, shopify: SHOPIFY, paypal: PAYPAL, postgres: POSTGRES };

const SOURCES = group({
  stripe: {
    kind: listOf(group(STRIPE), 20),
    help: "Pull Stripe's balance transactions, with their charges and payouts.",
  },
  shopify: {
    kind: listOf(group(SHOPIFY), 20),
    help: "Pull Shopify's orders, their transactions and Shopify Payments.",
  },
  paypal: { kind: listOf(group(PAYPAL), 20), help: "Pull PayPal's transactions." },
  postgres: { kind: listOf(group(POSTGRES), 20), help: 'Pull each feed from a PostgreSQL database with a query.' },
});

type Listed = Required<ReturnType<typeof SOURCES.check>>;

type SourceKind = keyof Listed;

export type SourceOf<Of extends SourceKind> = NonNullable<Listed[Of]>[number] & { kind: Of; name: string };

export type PullSource = { [Of in SourceKind]: SourceOf<Of> }[SourceKind];

function mistakeIn(source: PullSource): string | undefined {
  if (source.kind === 'postgres') {
    return (source.orders ?? source.captures ?? source.refunds) ? undefined : 'give orders, captures or refunds';
  }
  if (source.kind !== 'shopify') return undefined;
  const { tokenEnv, clientIdEnv, clientSecretEnv } = source;
  const isRight = tokenEnv ? !clientIdEnv && !clientSecretEnv : clientIdEnv && clientSecretEnv;
  return isRight ? undefined : 'give clientIdEnv and clientSecretEnv, or else tokenEnv';
}

const mistake = (spot: Spot, problem: string): BadValue => BadValue.at(spot, { problem, remedy: '' }, problem);

/** Gives one list of sources, each with its kind and its name. */
export const pullSources: Kind<unknown, PullSource[]> = {
  json: SOURCES.json,
  check(value, spot) {
    const sources = Object.entries(SOURCES.check(value, spot)).flatMap(([kind, listed = []]) =>
      listed.map((source) => ({ name: kind, ...source, kind }) as PullSource),
    );
    for (const [index, source] of sources.entries()) {
      const isNameTaken = sources.slice(0, index).some(({ name }) => name === source.name);
      const problem = isNameTaken ? 'give each account a name of its own' : mistakeIn(source);
      if (problem) throw mistake(inside(spot, source.kind), problem);
    }
    if (sources.length === 0) throw mistake(spot, 'it names no source');
    return sources;
  },
};

/** Fills in the day on which the books begin for each API that has no first day of its own. */
export function withFirstDays(sources: readonly PullSource[], from: string | undefined, spot: Spot): PullSource[] {
  return sources.map((source) => {
    if (source.kind === 'postgres' || source.since) return source;
    if (from) return { ...source, since: from };
    throw mistake(inside(spot, source.kind), 'give the first day to pull as "since", or give the job a "from"');
  });
}
