import { badOption } from '../core/errors.js';
import { group, listOf, mapOf } from '../core/options/collections.js';
import {
  allRequired,
  type Checked,
  type Loaded,
  loadOptions,
  type Schema,
  withoutInputs,
} from '../core/options/schema.js';
import { matching, oneOf, text, wholeNumber } from '../core/options/values.js';
import { option, words } from '../core/phrases.js';
import { cutoffText, offsetOfCutoff, parseCutoff } from '../core/time.js';
import type { Mapping } from '../files/mapping/mapping.js';
import { mapping } from '../files/mapping/option.js';
import { readOptionsIn } from '../files/read/options.js';
import { RECONCILE_OPTIONS } from './options.js';
import type { Choice } from './rules/choices.js';
import { FEEDS, type Feed } from './rules/deliveries.js';
import type { MatchDecisions } from './rules/match-decisions.js';
import type { Terms } from './terms.js';
import { inMinorUnits } from './tolerance.js';

export { DEFAULT_BANK_WINDOW } from './options.js';

/** What a file is given as. An `input` is recognised by its header. */
export const ROLES = [...FEEDS, 'input', 'bank'] as const;
export type Role = (typeof ROLES)[number];

const MAPPED_ROLES = [...FEEDS, 'bank'] as const;

/** What moves breaks out of the way. It alters no result table. */
export interface BreakPolicy {
  /** The largest amount of each currency that is `small`, in minor units as text. */
  tolerance: Record<string, string>;
  /** A break is `young` until it is this many days old. */
  graceDays: number;
  /** The day on which the books begin, such as `2026-01-01`. */
  from?: string;
  terms?: Terms;
}

// A run stores each option under its own key, apart from the few that are named here.
const { cutoff, timezone, reading, mappings, orderKey, tolerance, graceDays, from, terms, ...PLAIN } =
  withoutInputs(RECONCILE_OPTIONS);

/**
 * All that a reconciliation's result depends on, apart from its files. A new run stores every default. An old run lacks
 * the options that came after it, so whatever reads one must then do what daybook did before that option.
 */
export interface ReconcileSettings extends Partial<Loaded<typeof PLAIN>> {
  /** UTC microseconds, as text. */
  cutoff: string;
  /** The zone in which the cutoff was given, and in which the bank's days begin. */
  timezone: string;
  /** The offset of a cutoff that was given with no zone, such as `+01:00`. It is only used to show the cutoff. */
  offset?: string | undefined;
  reading: Loaded<typeof RECONCILE_OPTIONS>['reading'];
  mappings: Partial<Record<Feed | 'bank', Mapping>>;
  /** Metadata keys or columns that hold the order in an export. */
  orderKeys?: string[] | undefined;
  /** Only the breaks depend on it. */
  policy?: BreakPolicy | undefined;
  /** The links that people had made or rejected when the run began. */
  matchDecisions?: MatchDecisions | undefined;
  /** The versions that people had chosen by then. */
  choices?: Choice[] | undefined;
  /** The bank rules that they had made, which count beside `bankRules`. */
  decidedBankRules?: Record<string, string> | undefined;
  /** The entry of the job's log up to which those three were read. No result depends on it. */
  lastDecision?: number | undefined;
  /** A sentence for each thing that the job's sources could not give. The day is then not complete. */
  pullGaps?: string[] | undefined;
}

export async function reconcileSettings(
  options: Checked<typeof RECONCILE_OPTIONS>,
  cwd: string,
): Promise<ReconcileSettings> {
  const cutoff = parseCutoff(cutoffText(options.cutoff), options.timezone);
  if (options.from && parseCutoff(options.from, options.timezone) > cutoff) {
    throw badOption(
      words`${option('from')} is after the cutoff`,
      'Give the first day of the books, such as the first of the month.',
    );
  }
  const loaded = (await mappings.kind.load?.(options.mappings, cwd)) ?? {};
  const byRole = MAPPED_ROLES.map((role) => [role, loaded[role === 'bank' ? role : (`${role}s` as const)]]);
  return {
    cutoff: String(cutoff),
    timezone: options.timezone,
    offset: options.timezone === 'UTC' ? offsetOfCutoff(cutoffText(options.cutoff)) : undefined,
    reading: readOptionsIn(options.timezone, options.reading),
    mappings: Object.fromEntries(byRole.filter(([, given]) => given !== undefined)),
    orderKeys: options.orderKey,
    policy: {
      tolerance: inMinorUnits(options.tolerance ?? {}),
      graceDays: options.graceDays,
      ...(options.from && { from: options.from }),
      ...(options.terms && { terms: options.terms }),
    },
    ...(await loadOptions(PLAIN, options, cwd)),
  };
}

const minorUnits = mapOf(matching(/^[0-9]{1,18}$/, 'minor units'), 'an amount under each currency');

const id = { kind: text };
const share = group({ ...allRequired({ order: id }), amount: { kind: matching(/^[0-9]{1,18}$/, 'minor units') } });
const matchDecisions = group(
  allRequired({
    links: { kind: listOf(group(allRequired({ payment: id, orders: { kind: listOf(share) } }))) },
    rejections: { kind: listOf(group(allRequired({ payment: id, order: id }))) },
  }),
);

const choice = group(
  allRequired({ feed: { kind: oneOf(FEEDS) }, record: id, version: id, overruled: { kind: listOf(text) } }),
);

/** What a bundle's settings may be. */
export const STORED_SETTINGS = {
  ...PLAIN,
  ...allRequired({
    cutoff: { kind: matching(/^-?[0-9]{1,18}$/, 'UTC microseconds') },
    timezone,
    reading,
    mappings: { kind: group(Object.fromEntries(MAPPED_ROLES.map((role) => [role, { kind: mapping }]))) },
  }),
  offset: { kind: matching(/^[+-]\d\d:\d\d$/, 'an offset') },
  orderKeys: orderKey,
  matchDecisions: { kind: matchDecisions },
  choices: { kind: listOf(choice) },
  decidedBankRules: { kind: PLAIN.bankRules.kind },
  lastDecision: { kind: wholeNumber(0) },
  pullGaps: { kind: listOf(text) },
  policy: { kind: group({ ...allRequired({ tolerance: { kind: minorUnits }, graceDays }), from, terms }) },
} satisfies Record<keyof ReconcileSettings, Schema[string]>;
