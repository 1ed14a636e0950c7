import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { badOption, InputError, messageOf } from '../core/errors.js';
import { throwIfSystemError } from '../core/system-errors.js';
import { checkReadOptions, type ReadOptions } from '../files/read/options.js';
import { checkedChoice } from '../runs/options.js';
import type { JobOptions } from '../runs/run-job.js';
import type { Source } from '../runs/sources.js';
import { clashWithCurve } from './rules/columns.js';
import { type CardProfile, type Dataset, resolveProfile } from './rules/profiles.js';
import {
  ADJUSTMENT_TYPES,
  LAG_DATASETS,
  type LagSettings,
  REDATE_DATASETS,
  type RedateSettings,
  SOURCE_COUNTRIES,
  TRANSACTION_TYPES,
} from './rules/settings.js';

interface CardOptions extends JobOptions {
  /** The transactions. Several files are read end to end. */
  input: Source;
  /** Your own names for the columns, or the path of a JSON file that has them. They are laid over the dataset's. */
  profile?: string | Partial<CardProfile> | undefined;
  reading?: ReadOptions | undefined;
}

export interface CardLagOptions extends CardOptions {
  /** Default: `yoda`, unless there is a `profile`. */
  dataset?: (typeof LAG_DATASETS)[number] | undefined;
  /** How many days back the sample starts, from 63 to 126. Default: 84. */
  threshold?: number | undefined;
  /** Default: `debit`. */
  transactionType?: LagSettings['transactionType'] | undefined;
  /** With the card type, the columns whose values have a curve of their own. Default: the profile's segment. */
  groups?: readonly string[] | undefined;
  /** The greatest factor. Default: 5. */
  maxAdjustment?: number | undefined;
  /** Takes each factor from the input's own column, not from the curve. */
  central?: boolean | undefined;
  /** Learns the curve from these users alone. */
  panel?: Source | undefined;
}

export interface CardRedateOptions extends CardOptions {
  /** Default: `skywalker`, unless there is a `profile`. */
  dataset?: (typeof REDATE_DATASETS)[number] | undefined;
  dateColumn?: string | undefined;
  amountColumn?: string | undefined;
  /** With the segment, the columns whose values are spread on their own. Default: none. */
  groups?: readonly string[] | undefined;
  /** Default: `revenue`. */
  adjustmentType?: RedateSettings['adjustmentType'] | undefined;
  /** For skywalker only. Default: true. */
  correctJan24?: boolean | undefined;
  /** For mando only. Default: both. */
  sourceCountries?: readonly (typeof SOURCE_COUNTRIES)[number][] | undefined;
  /** Replaces the profile's calendar: closed days, each as `day` and `fill_day`. */
  calendar?: Source | undefined;
}

const THRESHOLDS = { least: 63, usual: 84, most: 126 };
const MAX_GROUPS = 50;

function datasetOf(
  { dataset, profile }: CardLagOptions | CardRedateOptions,
  usual: Dataset,
  choices: readonly Dataset[],
): Dataset | undefined {
  if (dataset !== undefined) return checkedChoice('--dataset', dataset, choices);
  return profile === undefined ? usual : undefined;
}

async function profileOf(dataset: Dataset | undefined, { profile = {}, cwd = '.' }: CardOptions): Promise<CardProfile> {
  if (typeof profile !== 'string') return resolveProfile(dataset, profile);
  let own: unknown;
  try {
    own = JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(await readFile(resolve(cwd, profile))));
  } catch (error) {
    throwIfSystemError(error);
    throw new InputError({
      code: 'bad_profile',
      at: { file: profile },
      problem: `cannot read this profile: ${messageOf(error)}`,
      remedy: 'Give --profile a JSON file in UTF-8, such as {"date": "posted_on", "card_type": "funding"}.',
    });
  }
  return resolveProfile(dataset, own, profile);
}

function checkedGroups(groups: readonly string[]): string[] {
  if (groups.length <= MAX_GROUPS) return [...groups];
  throw badOption(`--group is given ${groups.length} times`, `Give at most ${MAX_GROUPS} columns.`);
}

export async function lagSettings(options: CardLagOptions): Promise<LagSettings> {
  const { threshold = THRESHOLDS.usual, maxAdjustment = 5, transactionType = 'debit', central = false } = options;
  if (!Number.isInteger(threshold) || threshold < THRESHOLDS.least || threshold > THRESHOLDS.most) {
    const remedy = `Give a whole number of days from ${THRESHOLDS.least} to ${THRESHOLDS.most}.`;
    throw badOption(`--threshold cannot be ${threshold}`, remedy);
  }
  if (!Number.isFinite(maxAdjustment) || maxAdjustment < 1) {
    throw badOption(`--max-adjustment cannot be ${maxAdjustment}`, 'Give a finite number of at least 1.');
  }
  const profile = await profileOf(datasetOf(options, 'yoda', LAG_DATASETS), options);
  const settings: LagSettings = {
    profile,
    groups: checkedGroups(options.groups ?? (profile.segment === null ? [] : [profile.segment])),
    threshold,
    transactionType: checkedChoice('--transaction-type', transactionType, TRANSACTION_TYPES),
    maxAdjustment,
    central,
    hasPanel: options.panel !== undefined,
    reading: checkReadOptions(options.reading),
  };
  checkSeries(settings);
  return settings;
}

function checkSeries(settings: LagSettings): void {
  const { groups, profile } = settings;
  const repeated = groups.find((group, index) => groups.indexOf(group) < index);
  if (repeated !== undefined) throw badOption(`--group names "${repeated}" twice`, 'Name each column once.');
  if (groups.includes(profile.card_type)) {
    const problem = `--group, or else the profile's "segment", names the card type "${profile.card_type}"`;
    throw badOption(problem, 'Leave it out: each card type has its own curve already.');
  }
  const clash = clashWithCurve(settings);
  if (clash !== undefined) {
    throw badOption(
      `"${clash}" cannot be a --group or the card type: lag_curve adds a column of that name`,
      'Rename it.',
    );
  }
}

export async function redateSettings(options: CardRedateOptions): Promise<RedateSettings> {
  const { adjustmentType = 'revenue', correctJan24 = true, sourceCountries = SOURCE_COUNTRIES } = options;
  const countries = sourceCountries.map((country) => checkedChoice('--source-country', country, SOURCE_COUNTRIES));
  if (countries.length === 0) throw badOption('--source-country names no country', 'Name one, or leave it out.');
  const dataset = datasetOf(options, 'skywalker', REDATE_DATASETS);
  const profile = await profileOf(dataset, options);
  if (profile.credit === profile.debit) {
    throw badOption(`the profile's "credit" and "debit" are both "${profile.debit}"`, 'Give each its own card type.');
  }
  const hasSegment = profile.segment !== null;
  if (dataset === 'mando' && !hasSegment && options.sourceCountries) {
    throw badOption(`--source-country needs a column, but the profile's "segment" is null`, 'Name the column there.');
  }
  return {
    profile: { ...profile, date: options.dateColumn ?? profile.date, amount: options.amountColumn ?? profile.amount },
    groups: checkedGroups([...new Set(options.groups)]),
    adjustmentType: checkedChoice('--adjustment-type', adjustmentType, ADJUSTMENT_TYPES),
    correctJan24: dataset === 'skywalker' && hasSegment && correctJan24,
    countries: dataset === 'mando' && hasSegment ? [...new Set(countries)].sort() : null,
    reading: checkReadOptions(options.reading),
  };
}
