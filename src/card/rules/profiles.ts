import { CALENDARS, type CalendarName } from '../../core/calendars.js';
import { InputError } from '../../core/errors.js';

const ID_TYPES = ['string', 'int', 'long'] as const;
export type IdType = (typeof ID_TYPES)[number];

/** What a card feed calls its columns. The keys are spelled as in a profile's file. */
export interface CardProfile {
  date: string;
  card_type: string;
  /** The bank, country or other source that a row comes from. */
  segment: string | null;
  /** The day on which a row arrived. */
  file_date: string;
  transaction_type: string | null;
  user: string;
  central: string;
  /** The card type of a credit card: a value, not a column. */
  credit: string;
  /** The card type of a debit card: a value, not a column. */
  debit: string;
  id: string;
  /** What to convert ids to before they are hashed. Null leaves them as read. */
  id_type: IdType | null;
  amount: string;
  calendar: CalendarName;
}

const DEFAULTS: CardProfile = {
  date: 'date',
  card_type: 'card_type',
  segment: null,
  file_date: 'file_date',
  transaction_type: null,
  user: 'user_id',
  central: 'central_lag_adjustment_dow',
  credit: 'credit',
  debit: 'debit',
  id: 'txn_id',
  id_type: null,
  amount: 'amount',
  calendar: 'us-fed',
};

const DATASETS = {
  skywalker: {
    card_type: 'source',
    segment: 'yipit_cobrand_id',
    transaction_type: 'txn_type',
    credit: 'card',
    debit: 'bank',
  },
  yoda: { date: 'trans_date', card_type: 'cardtype', segment: 'cobrid' },
  mando: { segment: 'source_country', credit: 'CREDIT', debit: 'DEBIT', amount: 'amount_usd', calendar: 'target2' },
} satisfies Record<string, Partial<CardProfile>>;

export type Dataset = keyof typeof DATASETS;

const CHOICES: Partial<Record<keyof CardProfile, readonly string[]>> = { id_type: ID_TYPES, calendar: CALENDARS };

/** Lays a user's profile over the dataset's, or over the defaults. `file` is where the user's came from. */
export function resolveProfile(dataset: Dataset | undefined, own: unknown, file?: string): CardProfile {
  const refusal = (problem: string, remedy: string): InputError =>
    new InputError({ code: 'bad_profile', at: file === undefined ? undefined : { file }, problem, remedy });
  if (typeof own !== 'object' || own === null || Array.isArray(own)) {
    throw refusal('a profile must be one JSON object', 'For example: {"date": "posted_on", "card_type": "funding"}');
  }

  const given = Object.entries(own).filter(([, value]) => value !== undefined);
  for (const [key, value] of given) {
    if (!isProfileKey(key)) {
      throw refusal(`a profile has no key ${JSON.stringify(key)}`, `The keys are ${Object.keys(DEFAULTS).join(', ')}.`);
    }
    const choices = CHOICES[key];
    const mayBeNull = DEFAULTS[key] === null;
    if (value === null && mayBeNull) continue;
    if (typeof value === 'string' && (!choices || choices.includes(value))) continue;
    const allowed = `${choices ? `one of ${choices.join(', ')}` : 'a string'}${mayBeNull ? ', or null' : ''}`;
    throw refusal(`the profile's "${key}" cannot be ${JSON.stringify(value)}`, `Give ${allowed}.`);
  }
  return { ...DEFAULTS, ...(dataset && DATASETS[dataset]), ...Object.fromEntries(given) };
}

const isProfileKey = (key: string): key is keyof CardProfile => Object.hasOwn(DEFAULTS, key);
