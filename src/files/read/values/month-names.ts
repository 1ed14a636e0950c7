import type { Rewrite } from './time-rewrites.js';

const LANGUAGES = ['en', 'de', 'fr', 'es', 'it', 'nl', 'pt'];
export const ENGLISH_MONTHS = 'Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec';

/** `15-mrt-26`, `1er août 2026`, `jueves, 15 de enero de 2026`. Its groups are the day, the name and the year's start. */
const dateNaming = (name: string): string =>
  `^(?:[^0-9]+ )?(\\d\\d?)(?:er|\\.?º|°)?[-./ ]+(?:de )?(${name})[-./, ]+(?:del? )?(\\d\\d)`;

const ANY_NAME = new RegExp(dateNaming('\\p{L}+'), 'iu');

const keyOf = (name: string): string => name.normalize('NFD').toLowerCase().replace(/\P{L}/gu, '');

let months: Map<string, string> | undefined;

function englishByName(): Map<string, string> {
  // Windows shortens März in a way of its own.
  const names = new Map([['mrz', 'Mar']]);
  for (const language of LANGUAGES) {
    for (const month of ['long', 'short'] as const) {
      const { format } = new Intl.DateTimeFormat(language, { month, timeZone: 'UTC' });
      for (const [index, english] of ENGLISH_MONTHS.split('|').entries()) {
        names.set(keyOf(format(Date.UTC(2000, index))), english);
      }
    }
  }
  return names;
}

/** What puts a date that names its month, in any of the languages, into English. */
export function intoEnglish(example: string): Rewrite | undefined {
  const name = ANY_NAME.exec(example)?.[2];
  if (name === undefined) return undefined;
  months ??= englishByName();
  const english = months.get(keyOf(name));
  return english === undefined ? undefined : [new RegExp(dateNaming(name), 'gi'), `$1 ${english} $3`];
}
