import type { Mapping } from '../../formats/mapping/mapping.js';
import type { ReadOptions } from '../../formats/read/options.js';
import type { Feed } from './deliveries.js';

/** All that a reconciliation's result depends on, apart from its files. */
export interface ReconcileSettings {
  /** UTC microseconds, as text. */
  cutoff: string;
  /** The zone in which the cutoff was given. */
  timezone: string;
  reading: ReadOptions;
  mappings: Partial<Record<Feed, Mapping>>;
}

/** Raise it with any change that can alter a result, so that no checkpoint outlives the rules that made it. */
export const RECONCILE_RULES = '1';
