import { exponentOf } from '../../../core/currencies.js';
import { DAY_MICROS } from '../../../core/days.js';
import { type Schema, type Sql, sql, timestamp } from '../../../core/sql.js';
import type { BreakPolicy } from '../../settings.js';
import { DOWNLOAD_SOURCE, EXCUSED_STANDINGS } from './excuses/model.js';

/** Something that does not agree. A record has one break at most, so `source` and `subject` identify it. */
export const BREAK: Schema = {
  source: 'VARCHAR',
  subject: 'VARCHAR',
  kind: 'VARCHAR',
  parent_id: 'VARCHAR',
  currency: 'VARCHAR',
  amount_minor: 'BIGINT',
  since: 'TIMESTAMP',
  /** The figures behind the amount. They are only ever compared. */
  figures: 'VARCHAR',
};

/** A break's columns, in the order of `BREAK`. */
export const BREAK_COLUMNS = sql`source, subject, kind, parent_id, currency, amount_minor, since, figures`;

export const BREAK_ID = sql`(source || ':' || subject)`;

/** What an acceptance vouches for. */
export const FACTS = sql`md5(json_array(kind, parent_id, currency, amount_minor, figures))`;

/** The break of a file whose records are missing. */
export const LOSS_SOURCE = 'file';
export const IS_LOSS = sql`source = ${LOSS_SOURCE}`;

/** How many records such a break is about, or how many wait for a download. */
export const MISSING_RECORDS = sql`
  CASE WHEN source IN ${[LOSS_SOURCE, DOWNLOAD_SOURCE]} THEN split_part(figures, ' ', 1)::INTEGER END`;

/** A break that has ended is `resolved` if it was put right, and `gone` if its records left the inputs. */
export const ENDINGS = ['resolved', 'gone'] as const;
export const HAS_ENDED = sql`change IN ${ENDINGS}`;

export const CHANGES = ['new', 'persisting', ...ENDINGS] as const;
export type BreakChange = (typeof CHANGES)[number];

export const hasEnded = (change: string | undefined): boolean => ENDINGS.some((ending) => ending === change);

/** Only an `open` break needs a person. No run stores a `decided` one: see `decided.ts`. */
export const STANDINGS = ['open', ...EXCUSED_STANDINGS, 'young', 'small', 'accepted', 'decided'] as const;
export type BreakStanding = (typeof STANDINGS)[number];

export const SORTS = ['largest', 'smallest', 'oldest', 'newest', 'kind', 'id'] as const;
export type BreakSort = (typeof SORTS)[number];

export const NO_POLICY: BreakPolicy = { tolerance: {}, graceDays: 0 };

/** The whole days from a break's start to the cutoff. */
export const ageInDays = (cutoff: bigint): Sql =>
  sql`((epoch_us(${timestamp(cutoff)}) - epoch_us(since)) // ${DAY_MICROS})::INTEGER`;

/** A decimal such as `12.50` in a currency's minor units. Further decimals are dropped. */
export function minorUnitsOf(amount: string, currency: string): bigint {
  const [whole = '', fraction = ''] = amount.split('.');
  const decimals = exponentOf(currency);
  return BigInt(whole + fraction.padEnd(decimals, '0').slice(0, decimals));
}
