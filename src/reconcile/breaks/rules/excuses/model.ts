// An excuse says why a break needs nobody, at least for now. It can depend on any file and on the cutoff, so every run
// works out all of them, and they are put beside the breaks when those are read.
import { type Relation, type Sql, sql } from '../../../../core/sql.js';

export const EXCUSED_STANDINGS = ['waiting', 'not_due', 'carried_in'] as const;

/** The break of a processor, bank or shop whose files lack days. */
export const DOWNLOAD_SOURCE = 'download';

/** The id of that break. */
export const downloadOf = (sender: Sql | string): Sql => sql`(${DOWNLOAD_SOURCE} || ':' || ${sender})`;

/** Stands for the bank where a processor's id is expected. */
export const THE_BANK = 'bank';

/** The same for the shops' exports of their orders. */
export const THE_ORDERS = 'orders';

/** The days that the files of one sender reach over, and how busy they are. */
export interface Reach {
  /** A processor's id, `THE_BANK` or `THE_ORDERS`. */
  sender: string;
  /** In a sentence. */
  name: string;
  /** The local days that have rows, in order, as day numbers. */
  days: number[];
  rows: number;
  /** UTC microseconds: the time of the last row, or the end of a statement's last day. */
  end: bigint;
  lastDay: number;
}

/** A sender of which there is no file at all. */
export const noReach = (sender: string, name: string): Reach => ({
  sender,
  name,
  days: [],
  rows: 0,
  end: 0n,
  lastDay: 0,
});

export const hasFiles = ({ end }: Reach): boolean => end !== 0n;

/** What the rules for excuses read. A table that the run lacks is left out. */
export interface Circumstances {
  cutoff: bigint;
  timezone: string;
  /** Every break that no likely match accounts for. */
  breaks: Relation;
  /** The breaks of orders that lack money, with what the shop says of each: see `owingOrders`. */
  owing: Relation;
  deliveries: Record<'order' | 'capture' | 'refund', Relation>;
  /** The `source` and `subject` of the payments whose text quotes an order from before the first in the files. */
  quotingEarlier?: Relation | undefined;
  batches?: Relation | undefined;
  deposits?: Relation | undefined;
  disputes?: Relation | undefined;
  gaps?: Relation | undefined;
  /** The `line_id` and `booked_on` of each unexplained credit, with each `processor` that it names. */
  processorCredits?: Relation | undefined;
}

/**
 * An excuse for each of some breaks. `excuse` is one of `EXCUSED_STANDINGS`, `why` is a sentence, and `waitsFor` is the
 * id of the break under which a waiting one is counted. A download's break has a row too, with only its `why`.
 */
export const excusing = (breaks: Relation, excuse: string, why: Sql | string, waitsFor: Sql | null = null): Relation =>
  sql`SELECT source, subject, ${excuse} AS excuse, ${why} AS why, ${waitsFor}::VARCHAR AS waits_for FROM ${breaks}`;

/** One excuse for each break: the last that applies in the order of `EXCUSED_STANDINGS`. */
export const oneExcuseEach = (excuses: Relation): Relation => sql`
  FROM ${excuses}
  QUALIFY 1 = row_number() OVER (
    PARTITION BY source, subject ORDER BY list_position(${EXCUSED_STANDINGS}, excuse) DESC, why, waits_for
  )`;
