import { type Sql, sql } from '../../../core/sql.js';

const PADDING = ' \t\u00A0\u2007\u202F\u3000\u200B\uFEFF';
const PADDED_ENDS = new RegExp(`^[${PADDING}]+|(?<![${PADDING}])[${PADDING}]+$`, 'g');

/** Exporters write `="007"` to keep a spreadsheet from dropping the zeros. It is padding of another kind. */
const AS_FORMULA = /^="([^"]*)"$/;

const trim = (text: string): string => text.replace(PADDED_ENDS, '');

const MAY_BE_PADDED = new RegExp(`[${PADDING}=]`);

export const withoutPadding = (text: string): string =>
  MAY_BE_PADDED.test(text) ? trim(trim(text).replace(AS_FORMULA, '$1')) : text;

const trimmed = (text: Sql): Sql => sql`nullif(trim(${text}, ${PADDING}), '')`;

/** Text without its padding, or `NULL` if it is nothing else. Trimming is slow, so most cells are let past it. */
export const unpadded = (text: Sql): Sql => sql`
  CASE WHEN contains(${text}, '"') THEN ${trimmed(sql`regexp_replace(trim(${text}, ${PADDING}), ${AS_FORMULA.source}, '\\1')`)}
    WHEN strlen(${text}) <> length(${text}) OR contains(${text}, ${'\t'}) THEN ${trimmed(text)}
    WHEN NOT contains(${text}, ' ') THEN ${text}
    WHEN ${text} >= '!' OR ${text} GLOB '*[! ]*' THEN trim(${text}) END`;

/** Only what can be a code is put in capitals, so that any other text is reported as it was written. */
export const currencyCode = (text: Sql): Sql => sql`CASE WHEN strlen(${text}) = 3 THEN upper(${text}) ELSE ${text} END`;

/** A currency's code that needs no tidying. */
export const isPlainCode = (text: string): boolean => /^[A-Z]{3}$/.test(text);

export const plainCodeOrNull = (text: Sql): Sql => sql`CASE WHEN ${text} GLOB '[A-Z][A-Z][A-Z]' THEN ${text} END`;
