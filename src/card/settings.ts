// What a card job stores of its options.
import { badOption } from '../core/errors.js';
import { orNull } from '../core/options/collections.js';
import {
  allRequired,
  type Checked,
  loadOptions,
  mentionOf,
  type Option,
  withoutInputs,
} from '../core/options/schema.js';
import { yesOrNo } from '../core/options/values.js';
import { words } from '../core/phrases.js';
import { LAG_OPTIONS, REDATE_OPTIONS } from './options.js';
import { clashWithCurve } from './rules/columns.js';
import { resolveProfile } from './rules/profiles.js';
import { type LagSettings, type RedateSettings, SOURCE_COUNTRIES } from './rules/settings.js';

const GROUPS = mentionOf(LAG_OPTIONS, 'groups');
const COUNTRIES = mentionOf(REDATE_OPTIONS, 'sourceCountries');

export async function lagSettings(options: Checked<typeof LAG_OPTIONS>, cwd: string): Promise<LagSettings> {
  const { dataset, profile: own, groups, ...others } = await loadOptions(withoutInputs(LAG_OPTIONS), options, cwd);
  const profile = resolveProfile(dataset ?? (own ? undefined : 'yoda'), own ?? {});
  const segments = profile.segment === null ? [] : [profile.segment];
  const settings = { profile, groups: groups ?? segments, ...others, hasPanel: options.panel !== undefined };
  checkSeries(settings);
  return settings;
}

function checkSeries(settings: LagSettings): void {
  const { groups, profile } = settings;
  const repeated = groups.find((group, index) => groups.indexOf(group) < index);
  if (repeated !== undefined) throw badOption(words`${GROUPS} names "${repeated}" twice`, 'Name each column once.');
  if (groups.includes(profile.card_type)) {
    const problem = words`${GROUPS}, or else the profile's "segment", names the card type "${profile.card_type}"`;
    throw badOption(problem, 'Leave it out: each card type has its own curve already.');
  }
  const clash = clashWithCurve(settings);
  if (clash !== undefined) {
    const problem = words`"${clash}" cannot be a ${GROUPS} or the card type: lag_curve adds a column of that name`;
    throw badOption(problem, 'Rename it.');
  }
}

export async function redateSettings(options: Checked<typeof REDATE_OPTIONS>, cwd: string): Promise<RedateSettings> {
  const loaded = await loadOptions(withoutInputs(REDATE_OPTIONS), options, cwd);
  const { dataset: named, profile: own, dateColumn, amountColumn, sourceCountries, ...others } = loaded;
  if (sourceCountries?.length === 0)
    throw badOption(words`${COUNTRIES} names no country`, 'Name one, or leave it out.');
  const dataset = named ?? (own ? undefined : 'skywalker');
  const profile = resolveProfile(dataset, own ?? {});
  if (profile.credit === profile.debit) {
    throw badOption(`the profile's "credit" and "debit" are both "${profile.debit}"`, 'Give each its own card type.');
  }
  const hasSegment = profile.segment !== null;
  if (dataset === 'mando' && !hasSegment && sourceCountries) {
    throw badOption(words`${COUNTRIES} needs a column, but the profile's "segment" is null`, 'Name the column there.');
  }
  return {
    ...others,
    profile: { ...profile, date: dateColumn ?? profile.date, amount: amountColumn ?? profile.amount },
    groups: [...new Set(others.groups)],
    correctJan24: dataset === 'skywalker' && hasSegment && others.correctJan24,
    countries: dataset === 'mando' && hasSegment ? [...new Set(sourceCountries ?? SOURCE_COUNTRIES)].sort() : null,
  };
}

// What a bundle's settings may be. The dataset and the names of columns have gone into the profile.
const { dataset: _lagDataset, ...lag } = withoutInputs(LAG_OPTIONS);
const { dataset, dateColumn, amountColumn, sourceCountries, ...redate } = withoutInputs(REDATE_OPTIONS);

export const STORED_LAG_SETTINGS: Record<keyof LagSettings, Option> = allRequired({
  ...lag,
  hasPanel: { kind: yesOrNo },
});

export const STORED_REDATE_SETTINGS: Record<keyof RedateSettings, Option> = allRequired({
  ...redate,
  countries: { kind: orNull(sourceCountries.kind) },
});
