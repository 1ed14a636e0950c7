// The kinds that hold other values.

import { words } from '../phrases.js';
import {
  BadValue,
  type Checked,
  checkOptionsAt,
  type Given,
  inside,
  isPlainObject,
  jsonSchemaOf,
  type Kind,
  type Loaded,
  loadOptions,
  mentionAt,
  refusal,
  type Schema,
} from './schema.js';

/** A list, or its only item. Its flag may be repeated. */
export function listOf<Item, CheckedItem, LoadedItem>(
  item: Kind<Item, CheckedItem, LoadedItem>,
  most = Infinity,
): Kind<Item | readonly Item[], CheckedItem[], LoadedItem[]> {
  const { load } = item;
  return {
    json: { anyOf: [item.json, { type: 'array', items: item.json, ...(most < Infinity && { maxItems: most }) }] },
    choices: item.choices,
    fromFlags: (texts) => texts,
    check(value, spot) {
      const items: unknown[] = Array.isArray(value) ? value : [value];
      if (items.length <= most) return items.map((each, index) => item.check(each, inside(spot, index)));
      const problem = words`${mentionAt(spot)} is given ${items.length} times`;
      throw BadValue.at(spot, { problem, remedy: `Give at most ${most}.` }, `the most is ${most}`);
    },
    load: load && ((items, cwd) => Promise.all(items.map((each) => load(each, cwd)))),
  };
}

/** Values under keys of the user's choosing. Its flag takes `key=value`, and may be repeated. */
export function mapOf<Item, CheckedItem>(
  item: Kind<Item, CheckedItem>,
  expected: string,
): Kind<Readonly<Record<string, Item>>, Record<string, CheckedItem>> {
  return {
    json: { type: 'object', additionalProperties: item.json },
    fromFlags(texts, spot) {
      const pairs = texts.map((pair) => {
        const equals = pair.lastIndexOf('=');
        if (equals < 0) throw refusal(spot, pair, expected);
        return [pair.slice(0, equals), pair.slice(equals + 1)];
      });
      return Object.fromEntries(pairs);
    },
    check(value, spot) {
      if (!isPlainObject(value)) throw refusal(spot, value, expected);
      return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, item.check(each, inside(spot, key))]));
    },
  };
}

/** Options under one key. Each may have a flag of its own. */
export function group<const Members extends Schema>(
  members: Members,
): Kind<Given<Members>, Checked<Members>, Loaded<Members>> {
  return {
    members,
    json: jsonSchemaOf(members),
    check: (value, spot) => checkOptionsAt(members, value, spot),
    load: (value, cwd) => loadOptions(members, value, cwd),
  };
}

/** A value of the kind, or null. */
export const orNull = <Value, CheckedValue>(
  kind: Kind<Value, CheckedValue>,
): Kind<Value | null, CheckedValue | null> => ({
  json: { anyOf: [kind.json, { type: 'null' }] },
  check: (value, spot) => (value === null ? null : kind.check(value, spot)),
});
