// A schema lists the options of one job or function. Flags, library types, `daybook.yaml`, requests and the settings
// in a bundle are all read from it. Every run checks its options, so this does not wait for zod to load.
import { type FaultInWords, InputError } from '../errors.js';
import { type Mention, words } from '../phrases.js';

/** Who wrote the values: `request` is the body of an HTTP request, `query` its URL, and `store` a run's settings. */
export type Origin = 'program' | 'flags' | 'yaml' | 'request' | 'query' | 'store';

/** Whether numbers and the like arrive as text. */
export const isTyped = (origin: Origin): boolean => ['flags', 'yaml', 'query'].includes(origin);

/** What comes from another machine must not make this one open a file. */
export const mayNameFiles = (origin: Origin): boolean => ['program', 'flags', 'yaml'].includes(origin);

/** Where a value stands. */
export interface Spot {
  origin: Origin;
  path: readonly (string | number)[];
  flag?: string | undefined;
}

export type JsonSchema = Record<string, unknown>;

/** A kind of value: as a caller gives it, once it is checked, and once the files that it names are loaded. */
export interface Kind<Given = unknown, Checked = Given, Loaded = Checked> {
  /** Throws unless the value is of this kind. */
  check(value: unknown, spot: Spot): Checked;
  /** Replaces the path of a file by what the file holds. */
  load?(value: Checked, cwd: string): Promise<Loaded>;
  /** Joins what was typed after each use of a flag into one value. Without it, the last use counts. */
  fromFlags?(texts: string[], spot: Spot): unknown;
  /** What editors are to accept in `daybook.yaml`. */
  json: JsonSchema;
  choices?: readonly string[] | undefined;
  /** The options inside a group. */
  members?: Schema;
  /** It names files that become the run's evidence, and so is no setting. */
  isInput?: boolean;
  /** Never set. It only carries the type. */
  given?: Given;
}

export interface Option {
  kind: Kind;
  /** What it does, in a sentence or two: for `--help`, for editors and for the reference. */
  help?: string;
  /** Further sentences, for which `--help` has no room. */
  details?: string;
  /** What holds without it, where that is no fixed value. */
  defaultInWords?: string;
  /** Such as `--bank-window <days>`. Without it, the command line cannot set the option. */
  flag?: string;
  /** Takes the place of `help` for a flag that says the opposite, such as `--no-wait`. */
  flagHelp?: string;
  /** The heading above it in `--help`. */
  heading?: string;
  default?: unknown;
  required?: true;
  inYaml?: false;
  /** For a job of `daybook.yaml`, where that differs. */
  defaultInYaml?: unknown;
  /** It names a folder that takes the place of `out`. */
  isDestination?: true;
}

export type Schema = Readonly<Record<string, Option>>;

type KeysOf<Options, Trait> = { [Key in keyof Options]: Options[Key] extends Trait ? Key : never }[keyof Options];
type WithPresent<Values, Present extends keyof Values> = Pick<Values, Present> & {
  [Key in Exclude<keyof Values, Present>]?: Values[Key] | undefined;
};
type AlwaysSet<Options> = KeysOf<Options, { required: true } | { default: unknown }>;
type LoadedBy<Of> = Of extends Kind<unknown, unknown, infer Value> ? Value : never;

/** The options as a program gives them. */
export type Given<Options extends Schema> = WithPresent<
  { -readonly [Key in keyof Options]: Exclude<Options[Key]['kind']['given'], undefined> },
  KeysOf<Options, { required: true }>
>;

/** The options once they are checked, with their defaults. */
export type Checked<Options extends Schema> = WithPresent<
  { -readonly [Key in keyof Options]: ReturnType<Options[Key]['kind']['check']> },
  AlwaysSet<Options>
>;

/** The same, with each file that an option names loaded. */
export type Loaded<Options extends Schema> = WithPresent<
  { -readonly [Key in keyof Options]: LoadedBy<Options[Key]['kind']> },
  AlwaysSet<Options>
>;

/** The options that are not inputs. */
export type WithoutInputs<Options extends Schema> = Omit<Options, KeysOf<Options, { kind: { isInput: true } }>>;

/** A value that its option does not take. */
export class BadValue extends InputError {
  path: Spot['path'] = [];
  /** The fault in a few words that do not repeat the value, to follow the option's place in a file. */
  reason: string | undefined;

  static at({ path, origin }: Spot, fault: Omit<FaultInWords, 'code'> & { code?: string }, reason?: string): BadValue {
    const code = origin === 'request' || origin === 'query' ? 'bad_request' : 'bad_option';
    return Object.assign(new BadValue({ code, option: keyOf(path), ...fault }), { path, reason });
  }
}

const keyOf = (path: Spot['path']): string => path.filter((step) => typeof step === 'string').join('.');

export const mentionAt = ({ path, flag }: Spot): Mention => ({ key: keyOf(path), flag });

export const inside = (spot: Spot, step: string | number): Spot => ({ ...spot, path: [...spot.path, step] });

export const flagName = ({ flag }: Option): string | undefined => flag?.split(' ')[0];

/** Names one of a schema's options in a message. */
export const mentionOf = <Options extends Schema>(schema: Options, key: keyof Options & string): Mention => ({
  key,
  flag: flagName(schema[key] as Option),
});

export const isPlainObject = (value: unknown): value is Record<string, unknown> =>
  Object.prototype.toString.call(value) === '[object Object]';

function shown(value: unknown): string {
  if (Array.isArray(value)) return 'a list';
  if (typeof value === 'string') return JSON.stringify(value);
  return typeof value === 'object' && value !== null ? 'an object' : String(value);
}

/** `expected` ends the sentence "Give…". */
export function refusal(spot: Spot, value: unknown, expected: string): BadValue {
  const remedy = `Give ${expected}.`;
  if (value === '') return BadValue.at(spot, { problem: words`${mentionAt(spot)} is empty`, remedy }, 'it is empty');
  const problem = words`${mentionAt(spot)} cannot be ${shown(value)}`;
  return BadValue.at(spot, { problem, remedy }, `expected ${expected}`);
}

/** A misspelt option must not pass for one that was left out: `capture` would make every order unpaid. */
function membersIn(value: unknown, names: readonly string[], spot: Spot): Record<string, unknown> {
  const known = `the settings here are ${names.join(', ')}`;
  const remedy = `The options are ${names.join(', ')}.`;
  if (!isPlainObject(value)) {
    const problem = `${keyOf(spot.path) || 'the options'} must be an object, not ${shown(value)}`;
    throw BadValue.at(spot, { problem, remedy }, `expected settings; ${known}`);
  }
  const unknown = Object.keys(value).find((name) => !names.includes(name));
  if (unknown === undefined) return value;
  const at = inside(spot, unknown);
  throw BadValue.at(
    at,
    { problem: `there is no option named "${keyOf(at.path)}"`, remedy },
    `no such setting; ${known}`,
  );
}

export function checkOptionsAt<Options extends Schema>(schema: Options, value: unknown, spot: Spot): Checked<Options> {
  const given = membersIn(value, Object.keys(schema), spot);
  const checked: Record<string, unknown> = {};
  for (const [key, entry] of Object.entries(schema)) {
    const at = { ...inside(spot, key), flag: flagName(entry) };
    if (given[key] !== undefined) {
      checked[key] = entry.kind.check(given[key], at);
    } else if (entry.required) {
      const remedy = entry.help ? `It is required. ${entry.help}` : 'It is required.';
      throw BadValue.at(at, { problem: words`${mentionAt(at)} is missing`, remedy }, 'it is missing');
    } else if (entry.default !== undefined && spot.origin !== 'store') {
      checked[key] = entry.kind.check(entry.default, at);
    }
  }
  return checked as Checked<Options>;
}

/** Refuses an unknown key or a bad value, and fills in the defaults. The keys come out in the schema's order. */
export const checkOptions = <Options extends Schema>(
  schema: Options,
  value: unknown,
  origin: Origin = 'program',
): Checked<Options> => checkOptionsAt(schema, value, { origin, path: [] });

/** Those of the checked options that the schema lists, with each file that one names loaded. */
export async function loadOptions<Options extends Schema>(
  schema: Options,
  checked: Checked<Options>,
  cwd: string,
): Promise<Loaded<Options>> {
  const loaded: Record<string, unknown> = {};
  for (const [key, { kind }] of Object.entries(schema)) {
    const value: unknown = Reflect.get(checked, key);
    if (value !== undefined) loaded[key] = kind.load ? await kind.load(value, cwd) : value;
  }
  return loaded as Loaded<Options>;
}

export const optionsWhere = (schema: Schema, isWanted: (entry: Option) => boolean): Schema =>
  Object.fromEntries(Object.entries(schema).filter(([, entry]) => isWanted(entry)));

export const withoutInputs = <Options extends Schema>(schema: Options): WithoutInputs<Options> =>
  optionsWhere(schema, ({ kind }) => !kind.isInput) as WithoutInputs<Options>;

export function defaultOf({ default: usual, defaultInWords }: Option): string | undefined {
  return defaultInWords ?? (typeof usual === 'string' || typeof usual === 'number' ? String(usual) : undefined);
}

/** The sentences, and then the default. */
export function withDefault(entry: Option, ...sentences: (string | false | undefined)[]): string {
  const usual = defaultOf(entry);
  return [...sentences, usual && `(default: ${usual})`].filter(Boolean).join(' ');
}

export function jsonSchemaOf(schema: Schema): JsonSchema {
  const entries = Object.entries(schema);
  const properties = entries.map(([key, entry]) => [
    key,
    { description: withDefault(entry, entry.help, entry.details) || undefined, ...entry.kind.json },
  ]);
  const required = entries.filter(([, entry]) => entry.required).map(([key]) => key);
  return {
    type: 'object',
    properties: Object.fromEntries(properties),
    ...(required.length > 0 && { required }),
    additionalProperties: false,
  };
}

export function allRequired<Options extends Schema>(schema: Options): Record<keyof Options, Option> {
  const entries = Object.entries(schema).map(([key, entry]) => [key, { ...entry, required: true }]);
  return Object.fromEntries(entries);
}
