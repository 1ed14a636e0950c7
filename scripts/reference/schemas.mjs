// Tables of the options in a schema.
import { defaultOf, flagName } from '../../dist/core/options/schema.js';
import { code, codes, table } from './markdown.mjs';

function meaningOf({ help, details, kind, inYaml }) {
  const choices = kind.choices?.length > 1 && `Choose from ${codes(kind.choices)}.`;
  return (
    help && [help, details, choices, inYaml === false && '`daybook.yaml` has no such key.'].filter(Boolean).join(' ')
  );
}

function defaultCell(entry) {
  if (entry.required) return 'It is required.';
  return typeof entry.default === 'boolean' ? String(entry.default) : defaultOf(entry);
}

/** Each option with its key, followed by the options inside it. */
function entriesOf(schema, prefix = '') {
  return Object.entries(schema).flatMap(([key, entry]) => [
    [prefix + key, entry],
    ...entriesOf(entry.kind.members ?? {}, `${prefix}${key}.`),
  ]);
}

/** For options that only a file or a program can give. */
export function keyTable(schema, prefix) {
  const rows = entriesOf(schema, prefix).map(([key, entry]) => [code(key), defaultCell(entry), meaningOf(entry)]);
  return table(['Key', 'Default', 'What it does'], rows);
}

export function optionTable(schema, prefix) {
  const rowOf = ([key, entry]) => [code(flagName(entry)), code(key), defaultCell(entry), meaningOf(entry)];
  return table(['Flag', 'Key', 'Default', 'What it does'], entriesOf(schema, prefix).map(rowOf));
}
