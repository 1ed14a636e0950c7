// What each word of a type or status column means, as a form shows it and as a layout holds it.
import type { Conditions, LayoutFile, Rows } from '../../../sources/own/layout-file.js';

/** By word. A word that is left out has no meaning of its own. */
export type Meanings = Record<string, string>;

type Tests = [meaning: string, when: Conditions | undefined][];

function meaningsIn(tests: Tests, column: string): Meanings {
  const pairs = tests.flatMap(([meaning, when]) =>
    [when?.[column] ?? []].flat().flatMap((word) => (typeof word === 'string' ? [[word, meaning]] : [])),
  );
  return Object.fromEntries(pairs);
}

function testsFor(meanings: Meanings, column: string): [meaning: string, when: Conditions][] {
  const wordsFor = (meaning: string): string[] => Object.keys(meanings).filter((word) => meanings[word] === meaning);
  const used = new Set(Object.values(meanings).filter(Boolean));
  return [...used].map((meaning) => [meaning, { [column]: wordsFor(meaning) }]);
}

export function typeMeanings({ rows }: LayoutFile, column: string, words: readonly string[]): Meanings {
  if (typeof rows === 'string') return Object.fromEntries(words.map((word) => [word, rows]));
  return meaningsIn(
    rows.map(({ are, when }) => [are, when]),
    column,
  );
}

export function withTypes(layout: LayoutFile, column: string, meanings: Meanings): LayoutFile {
  const rules = testsFor(meanings, column).map(([are, when]) => ({ are: are as Rows, when }));
  return { outgoing: 'negative', ...layout, rows: rules.length > 0 ? rules : 'payments' };
}

export const statusMeanings = ({ states = {} }: LayoutFile, column: string): Meanings =>
  meaningsIn(Object.entries(states), column);

export const withStatuses = (layout: LayoutFile, column: string, meanings: Meanings): LayoutFile => ({
  ...layout,
  states: Object.fromEntries(testsFor(meanings, column)),
});
