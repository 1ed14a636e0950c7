import { joinSql, type Schema, type Sql, sql } from '../../../core/sql.js';

export const CREDIT: Schema = {
  record_number: 'BIGINT',
  credit_id: 'VARCHAR',
  day: 'DATE',
  currency: 'VARCHAR',
  amount_minor: 'BIGINT',
  words: 'VARCHAR[]',
  processors: 'VARCHAR[]',
  sender: 'VARCHAR',
};

/** Banks change case and drop underscores. */
export const plainWord = (word: Sql): Sql => sql`regexp_replace(lower(${word}), '[^a-z0-9]', '', 'g')`;

/** Only a hash is kept, since a statement's text names customers. */
export const wordHash = (word: Sql): Sql => sql`md5(${plainWord(word)})`;

const WORD = '[a-z0-9_]+';

/** A hyphen, a slash or a point may end a reference or stand inside one, as in `RA-2026-001/PARCEL`. */
const WORD_FORMS = [WORD, `${WORD}(?:-${WORD})+`, `${WORD}(?:[-/.]${WORD})+`];

/** The words of a text that could be a reference. Adyen's "batch 380" is one word. */
export function referenceWords(text: Sql): Sql {
  const lowered = sql`regexp_replace(lower(${text}), 'batch +([0-9])', 'batch\\1', 'g')`;
  const forms = WORD_FORMS.map((form) => sql`regexp_extract_all(line, ${form})`);
  const words = sql`list_transform([${lowered}], lambda line: ${joinSql(forms, ' || ')})[1]`;
  return sql`
    list_transform(list_filter(${words}, lambda word: regexp_matches(word, '[0-9_]')), lambda word: ${wordHash(sql`word`)})`;
}
