// The kinds that name files.
import { resolve } from 'node:path';
import { listOf } from './collections.js';
import { BadValue, isPlainObject, type JsonSchema, type Kind, mayNameFiles, refusal, type Spot } from './schema.js';
import { judged } from './values.js';

/** A path, several paths, or rows. A path is a file, a folder or a glob. */
export type Source<Row = object> = string | readonly string[] | readonly Row[] | AsyncIterable<Row>;

export const isStream = (value: unknown): value is AsyncIterable<unknown> =>
  typeof value === 'object' && value !== null && Symbol.asyncIterator in value;

/** The slips that are easy to make in `daybook.yaml`. */
function slipInYaml(value: unknown): string | undefined {
  if (typeof value !== 'string') return 'put quotes around a path that starts with { or [';
  if (/\{(?!date\}|yesterday\})[\w-]*\}/.test(value)) return 'the placeholders are {date} and {yesterday}';
  return /^~[/\\]/.test(value) ? 'only a shell expands ~; write the path in full' : undefined;
}

export const path: Kind<string> = {
  json: { type: 'string', minLength: 1 },
  check(value, spot) {
    const slip = spot.origin === 'yaml' && slipInYaml(value);
    if (slip) throw BadValue.at(spot, { problem: slip, remedy: 'Correct the path.' }, slip);
    if (typeof value === 'string' && value !== '') return value;
    throw refusal(spot, value, 'a path');
  },
};

const paths = listOf(path);

/** What a job reads. A program may also give rows, which the run checks as it copies them. */
export const input = <Row = object>(): Kind<Source<Row>> & { isInput: true } => ({
  isInput: true,
  json: paths.json,
  fromFlags: paths.fromFlags,
  check(value, spot) {
    if (spot.origin !== 'yaml') return value as Source<Row>;
    const list = paths.check(value, spot);
    if (list.length === 0) throw refusal(spot, '', 'a path');
    return list;
  },
});

interface Content<Value> {
  /** Ends the sentence "Give…". */
  expected: string;
  /** Throws an `InputError` unless the object is right. */
  check(value: object, spot: Spot): Value;
  /** Reads and checks the file. */
  read(file: string): Promise<Value>;
  json?: JsonSchema;
}

/** An object, or the path of a file that holds one. A run stores the object, so that a replay needs no such file. */
export function fileOrObject<Value extends object>(
  content: Content<Value>,
): Kind<string | Value, string | Value, Value> {
  return {
    json: { anyOf: [path.json, content.json ?? { type: 'object' }] },
    check(value, spot) {
      if (isPlainObject(value)) return judged(spot, () => content.check(value, spot));
      if (typeof value === 'string' && value !== '' && mayNameFiles(spot.origin)) return value;
      throw refusal(spot, value, content.expected);
    },
    load: async (value, cwd) => (typeof value === 'string' ? content.read(resolve(cwd, value)) : value),
  };
}
