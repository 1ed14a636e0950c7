import { badOption } from '../../core/errors.js';
import { fileOrObject } from '../../core/options/paths.js';
import { type Kind, mentionAt, type Spot } from '../../core/options/schema.js';
import { type Mention, words } from '../../core/phrases.js';
import { shellWord } from '../../core/words.js';
import { READING_HEADING } from '../read/options.js';
import { loadMapping } from './load.js';
import type { Mapping } from './mapping.js';
import { checkMapping } from './schema.js';

const SETTING = /^(?<key>\w+|where\.[^=]+?)(?<operator>[:!]?=)(?<value>.*)$/s;
const PLAIN_SETTINGS = ['sign', 'epoch', 'timezone', 'dateOrder', 'decimalMark', 'sheet'];

/** One file's path, or the mapping that settings such as `amount=Total` and `currency:=EUR` spell. */
function fromFlags(texts: string[], spot: Spot): string | Mapping {
  const [first = ''] = texts;
  if (texts.length === 1 && !SETTING.test(first)) return first;
  return texts.reduce((mapping: Mapping, setting) => withSetting(mapping, setting, mentionAt(spot)), {});
}

function withSetting(mapping: Mapping, setting: string, mention: Mention): Mapping {
  const { key, operator, value = '' } = SETTING.exec(setting)?.groups ?? {};
  if (key?.startsWith('where.')) {
    const condition = operator === '!=' ? { not: value.split(',') } : value.split(',');
    return { ...mapping, where: { ...mapping.where, [key.slice('where.'.length)]: condition } };
  }
  if (key === undefined || operator === '!=') {
    throw badOption(
      words`${mention} "${setting}" is not a setting`,
      'Give one mapping file, or settings such as amount=Total, currency:=EUR and ignore=Notes.',
    );
  }
  if (key === 'ignore') {
    if (value === 'others' || mapping.ignore === 'others') return { ...mapping, ignore: 'others' };
    return { ...mapping, ignore: [...(mapping.ignore ?? []), value] };
  }
  if (PLAIN_SETTINGS.includes(key)) return { ...mapping, [key]: value };
  return { ...mapping, columns: { ...mapping.columns, [key]: operator === ':=' ? { value } : value } };
}

export const mapping: Kind<string | Mapping, string | Mapping, Mapping> = {
  ...fileOrObject({
    expected: 'a mapping, as an object',
    check: (value) => checkMapping(value, undefined),
    read: loadMapping,
  }),
  fromFlags,
};

export const mappingOption = (
  flag: string,
  subject: string,
): { kind: typeof mapping; flag: string; help: string; heading: string } => ({
  kind: mapping,
  flag: `${flag} <file|field=column>`,
  help: `Read ${subject} through this mapping, if they have columns of your own.`,
  heading: READING_HEADING,
});

/** Names the mapping of an input, such as `bank`, in a message. `settings` are suggested, as typed after the flag. */
export function mappingOf(input: string, ...settings: string[]): Mention {
  const mention = { key: `mappings.${input}`, flag: `--${input}-mapping` };
  if (settings.length === 0) return mention;
  const value = settings.reduce((mapping: Mapping, setting) => withSetting(mapping, setting, mention), {});
  return { ...mention, value, afterFlag: settings.map((setting) => shellWord(setting.replace(/\p{Cc}/gu, ' '))) };
}

/** Whether a key is that of the mapping for orders, captures or refunds. */
export const isFeedMapping = (key: string): boolean => key.startsWith('mappings.') && key !== 'mappings.bank';
