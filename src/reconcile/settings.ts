import type { Mapping } from '../files/mapping/mapping.js';
import type { ReadOptions } from '../files/read/options.js';
import { FEEDS, type Feed } from './rules/deliveries.js';

/** What a file is given as. An `input` is recognised by its header. */
export const ROLES = [...FEEDS, 'input', 'bank'] as const;
export type Role = (typeof ROLES)[number];

/** The feeds and processors that can go silent. */
export const SENDERS = ['orders', 'captures', 'refunds', 'stripe', 'adyen', 'paypal', 'shopify', 'shopify_payments'];

export const DEFAULT_BANK_WINDOW = 5;
export const MAX_BANK_WINDOW = 60;

/** What moves breaks out of the way. It alters no result table. */
export interface BreakPolicy {
  /** The largest amount of each currency that is `small`, in minor units as text. */
  tolerance: Record<string, string>;
  /** A break is `young` until it is this many days old. */
  graceDays: number;
}

/** All that a reconciliation's result depends on, apart from its files. */
export interface ReconcileSettings {
  /** UTC microseconds, as text. */
  cutoff: string;
  /** The zone in which the cutoff was given, and in which the bank's days begin. */
  timezone: string;
  reading: ReadOptions;
  mappings: Partial<Record<Feed | 'bank', Mapping>>;
  /** Metadata keys or columns that hold the order in an export. */
  orderKeys?: string[] | undefined;
  /** How many business days a payout may take to reach the bank. */
  bankWindow?: number | undefined;
  /** Only the breaks depend on it. */
  policy?: BreakPolicy | undefined;
  /** Asks for silent feeds to be reported: how many days each feed or processor may rest, where not as usual. */
  quietDays?: Partial<Record<string, number | 'any' | undefined>> | undefined;
}
