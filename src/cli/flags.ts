// Turns a schema's options into flags, and what was typed after them back into options.
import { type Command, Option as Flag } from 'commander';
import {
  type Checked,
  checkOptions,
  flagName,
  inside,
  type Option,
  type Schema,
  type Spot,
  withDefault,
} from '../core/options/schema.js';

export function flagFor(entry: Option): Flag {
  const { kind, heading, flag: usage = '' } = entry;
  const isRepeatable = kind.fromFlags !== undefined && !kind.isInput;
  const flag = new Flag(usage, withDefault(entry, entry.flagHelp ?? entry.help, isRepeatable && 'It may be repeated.'));
  // Only to be shown in the help. The schema checks the value, as it does for every other interface.
  if (kind.choices) flag.argChoices = [...kind.choices];
  if (kind.fromFlags) flag.argParser((text: string, earlier: string[] = []) => [...earlier, text]);
  return heading ? flag.helpGroup(heading) : flag;
}

export function addFlags(command: Command, schema: Schema): Command {
  for (const entry of Object.values(schema)) {
    if (entry.flag) command.addOption(flagFor(entry));
    else if (entry.kind.members) addFlags(command, entry.kind.members);
  }
  return command;
}

function typedFor(entry: Option, flags: object, spot: Spot): unknown {
  const { flag, kind } = entry;
  if (!flag) return kind.members && typedIn(kind.members, flags, spot);
  const typed = Reflect.get(flags, new Flag(flag).attributeName());
  return typed !== undefined && kind.fromFlags ? kind.fromFlags(typed, { ...spot, flag: flagName(entry) }) : typed;
}

/** Nothing, if none of the schema's flags was given. */
function typedIn(schema: Schema, flags: object, spot: Spot): object | undefined {
  const given = Object.entries(schema)
    .map(([key, entry]) => [key, typedFor(entry, flags, inside(spot, key))])
    .filter(([, value]) => value !== undefined);
  return given.length > 0 ? Object.fromEntries(given) : undefined;
}

/** The options that a command's flags set, ready for the library. */
export const optionsFrom = <Options extends Schema>(schema: Options, flags: object): Checked<Options> =>
  checkOptions(schema, typedIn(schema, flags, { origin: 'flags', path: [] }) ?? {}, 'flags');
