import { type Sql, sql } from '../../../core/sql.js';

/** Turns a rarer way of writing part of a time into a usual one. JavaScript and DuckDB read the pattern alike. */
export type Rewrite = readonly [pattern: RegExp, replacement: string];

const REWRITES: readonly Rewrite[] = [
  [/[\xA0\u202F]/g, ' '],
  [/−/g, '-'],
  // 2026年1月15日, 2026. 01. 15. and 15. 1. 2026
  [/^(\d{4})(?:年|년 ?|\. )(\d\d?)(?:月|월 ?|\. )(\d\d?)[日일.]?/g, '$1-$2-$3'],
  // 2026.01.15. and 15.01.2026.
  [/^(\d{4}\.\d\d?\.\d\d?|\d\d?\.\d\d?\.\d{4})\.( |$)/g, '$1$2'],
  [/^(\d\d?)\. (\d\d?)\. (\d{4})/g, '$1.$2.$3'],
  [/\b(\d\d?)(?:st|nd|rd|th)\b/g, '$1'],
  [/\bSept\b/gi, 'Sep'],
  // Thu Jan 15 10:00:00 UTC 2026
  [/^(\w{3} \w{3}) +(\d\d?) (\d\d:\d\d:\d\d(?: [\w+-]+)?) (\d{4})$/g, '$1 $2 $4 $3'],
  [/ (?:-|um|à|om|às|a las|alle ore|alle) (\d\d?:)/g, ' $1'],
  // 14.30.15 and 14.30
  [/(\d \d\d?)\.(\d\d)\.(\d\d)$/g, '$1:$2:$3'],
  [/(\d \d\d?)\.(\d\d)$/g, '$1:$2'],
  [/([ap])\. ?m\./gi, '$1m'],
  [/( \d\d?)( ?[ap]m)\b/gi, '$1:00$2'],
  [/(:\d\d[.,]\d{6})\d+/g, '$1'],
  // An offset says all that the name after it does.
  [/(:\d\d(?:\.\d+)? ?(?:GMT)?[+-]\d\d:?\d\d)(?:\[[\w/+-]+\]| \([\w ]+\)| [A-Z]{3,4})$/g, '$1'],
  [/ \((\w+)\)$/g, ' $1'],
  // GMT+2
  [/(:\d\d(?:\.\d+)?(?: ?[AP]M)? ?(?:GMT|UTC)?)([+-])(\d(?::\d\d)?)$/gi, '$1$20$3'],
];

/** A cell in its usual spelling, and the rewrites that it took. */
export function usualSpelling(example: string): { text: string; rewrites: Rewrite[] } {
  let text = example;
  const rewrites = REWRITES.filter(([pattern, replacement]) => {
    const before = text;
    text = text.replace(pattern, replacement);
    return text !== before;
  });
  return { text, rewrites };
}

export function rewritten(cell: Sql, rewrites: readonly Rewrite[]): Sql {
  return rewrites.reduce(
    (text, [{ source, flags }, replacement]) =>
      sql`regexp_replace(${text}, ${source.replace(/\\u(\w{4})/g, '\\x{$1}')}, ${replacement.replaceAll('$', '\\')}, ${flags})`,
    cell,
  );
}
