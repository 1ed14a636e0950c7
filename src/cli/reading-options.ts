import { type Command, Option } from 'commander';
import { badOption } from '../core/errors.js';
import type { Mapping } from '../files/mapping/mapping.js';
import {
  checkReadOptions,
  DATE_ORDERS,
  DECIMAL_MARKS,
  READ_OPTION_NAMES,
  type ReadOptions,
} from '../files/read/options.js';
import { repeatable } from './options.js';

const MAPPED_INPUTS = ['orders', 'captures', 'refunds', 'bank'] as const;
type MappedInput = (typeof MAPPED_INPUTS)[number];

/** The flags that `addMappingOptions` adds. */
export type MappingFlags = { [Input in MappedInput as `${Input}Mapping`]?: string[] };

const HEADING = 'Reading files:';

export function addReadingOptions(command: Command): Command {
  const options = [
    new Option('--input-timezone <zone>', 'the zone of times that state none (default: --timezone, or UTC)'),
    new Option('--date-order <order>', 'how to read 01/02/2026 and 26/01/15').choices(DATE_ORDERS),
    new Option('--decimal-mark <mark>', 'how to read 1,234').choices(DECIMAL_MARKS),
    new Option('--encoding <name>', 'the encoding of text files, such as windows-1252 (default: utf-8)'),
    new Option('--sheet <name>', 'the sheet to read in a workbook'),
    new Option('--strict', 'accept only exact column names, commas, plain integers and ISO times'),
  ];
  for (const option of options) command.addOption(option.helpGroup(HEADING));
  return command;
}

export const readOptionsFrom = (flags: ReadOptions): ReadOptions =>
  checkReadOptions(Object.fromEntries(READ_OPTION_NAMES.map((name) => [name, flags[name]])));

export const mappingOption = (flag: string, subject: string): Option =>
  repeatable(`${flag} <file|field=column>`, `how to read ${subject} in a layout of your own; repeatable`).helpGroup(
    HEADING,
  );

/** Adds `--orders-mapping` and its like. */
export function addMappingOptions(command: Command): Command {
  for (const input of MAPPED_INPUTS) command.addOption(mappingOption(`--${input}-mapping`, `--${input}`));
  return command;
}

export function mappingsFrom(flags: MappingFlags): Partial<Record<MappedInput, string | Mapping>> {
  const mappings: Partial<Record<MappedInput, string | Mapping>> = {};
  for (const input of MAPPED_INPUTS) {
    const values = flags[`${input}Mapping`];
    if (values) mappings[input] = mappingFrom(`--${input}-mapping`, values);
  }
  return mappings;
}

const SETTING = /^(?<key>\w+|where\.[^=]+?)(?<operator>[:!]?=)(?<value>.*)$/s;
const PLAIN_SETTINGS = ['sign', 'epoch', 'timezone', 'dateOrder', 'decimalMark', 'sheet'];

/** One file's path, or the mapping that settings such as `amount=Total` and `currency:=EUR` spell. */
export function mappingFrom(flag: string, values: readonly string[]): string | Mapping {
  const [first = ''] = values;
  if (values.length === 1 && !SETTING.test(first)) return first;
  return values.reduce((mapping: Mapping, setting) => withSetting(mapping, setting, flag), {});
}

function withSetting(mapping: Mapping, setting: string, flag: string): Mapping {
  const { key, operator, value = '' } = SETTING.exec(setting)?.groups ?? {};
  if (key?.startsWith('where.')) {
    const condition = operator === '!=' ? { not: value.split(',') } : value.split(',');
    return { ...mapping, where: { ...mapping.where, [key.slice('where.'.length)]: condition } };
  }
  if (key === undefined || operator === '!=') {
    throw badOption(
      `${flag} "${setting}" is not a setting`,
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
