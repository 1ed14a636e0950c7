import { type Sql, sql } from '../../../core/sql.js';
import { matches } from './spelling.js';

/** Which ids are valid: those of the contract, or also those that shops write, such as `RE 2026/002`. */
export type IdAlphabet = 'contract' | 'shop';

const CONTRACT_ID = '[A-Za-z0-9._:-]+';

/** It cannot begin like a formula, and has no quote, comma, control character or `@`. */
const SHOP_ID = String.raw`[\pL\pN(\[№][\pL\pM\pN\p{Pd} ._:/\\()\[\]+&*~|°№·・]*`;

/** An id that is valid in either alphabet, has nothing to tidy, and cannot be a damaged number. */
const PLAIN_ID = '[A-Za-z0-9_:-]+';
const WHOLLY_PLAIN_ID = new RegExp(`^${PLAIN_ID}$`);

export const isPlainId = (text: string): boolean => WHOLLY_PLAIN_ID.test(text);

export const plainIdOrNull = (text: Sql): Sql => sql`CASE WHEN ${matches(text, PLAIN_ID)} THEN ${text} END`;

/** What ids are checked against. `plain` ones have passed `plainIdOrNull`, and can only be missing. */
export type IdCheck = IdAlphabet | 'plain';

export function isId(text: Sql, check: IdCheck): Sql {
  if (check === 'plain') return sql`(${text} IS NOT NULL)`;
  const fitsContract = matches(text, CONTRACT_ID);
  if (check === 'contract') return fitsContract;
  // A failed lookup leaves "#N/A" on both sides, where it would link by accident.
  const isDamaged = sql`${isRoundedId(text)} OR upper(${text}) = 'N/A'`;
  return sql`CASE WHEN ${fitsContract} THEN true ELSE ${matches(text, SHOP_ID)} AND NOT (${isDamaged}) END`;
}

/** The number sign, and unseen marks that copying adds. An override reorders what is shown, so it stays, and is invalid. */
const DROPPED = '[#\uFF03\u00AD\u061C\u200B-\u200F\u202A-\u202C\u2060\u2066-\u2069\uFEFF]';
const HYPHENS = '[\u2010\u2011]';

/** One spelling for ids that look the same, so that `#1001` meets `1001`. Most ids need nothing, and are let past. */
export function tidyId(text: Sql): Sql {
  const bare = sql`regexp_replace(regexp_replace(${text}, ${DROPPED}, '', 'g'), ${HYPHENS}, '-', 'g')`;
  const tidied = sql`nfc_normalize(trim(regexp_replace(${bare}, '\\p{Zs}+', ' ', 'g'), ' '))`;
  return sql`
    CASE WHEN strlen(${text}) <> length(${text}) OR contains(${text}, '#') OR contains(${text}, '  ')
      THEN nullif(${tidied}, '') ELSE ${text} END`;
}

/** What to look for when somebody searches for an id as the shop prints it. */
export const searchedId = (text: string): string => text.replace(/^#(?=.)/, '');

/** A long id that a spreadsheet took for a number, such as `8.83612E+15`. */
export const ROUNDED_ID = '[0-9]([.,][0-9]+)?[Ee][+][0-9]+';

export const isRoundedId = (text: Sql): Sql =>
  sql`CASE WHEN contains(${text}, '+') THEN ${matches(text, ROUNDED_ID)} ELSE false END`;

/** A whole number that a spreadsheet or a script has written as a fraction, such as `1001.0`. */
export const isFractionId = (text: Sql): Sql => matches(text, '[0-9]+[.]00?');

/** Quick, and true of every id that is rounded or a fraction. */
export const mayBeDamagedId = (text: Sql): Sql =>
  sql`contains(${text}, '+') OR ends_with(${text}, '.0') OR ends_with(${text}, '.00')`;
