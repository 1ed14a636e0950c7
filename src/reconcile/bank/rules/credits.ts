import { type Schema, type Sql, sql } from '../../../core/sql.js';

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

/** Banks change case and drop underscores. Only a hash is kept, since a statement's text names customers. */
export const wordHash = (word: Sql): Sql => sql`md5(regexp_replace(lower(${word}), '[^a-z0-9]', '', 'g'))`;

/** The words of a text that could be a reference. Adyen's "batch 380" is one word. */
export const referenceWords = (text: Sql): Sql => sql`
  list_transform(
    list_filter(
      regexp_extract_all(regexp_replace(lower(${text}), 'batch +([0-9])', 'batch\\1', 'g'), '[a-z0-9_]+'),
      lambda word: regexp_matches(word, '[0-9_]')
    ),
    lambda word: ${wordHash(sql`word`)}
  )`;
