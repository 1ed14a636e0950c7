import { type Relation, type Schema, type Sql, sql } from '../../../core/sql.js';
import type { KnownSources } from '../../../sources/layouts/source.js';
import { processorsNamed, senderHash } from './senders.js';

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

/** A statement's credits. Like lines are numbered within their section, so an overlapping statement repeats their ids. */
export const credits = (lines: Relation, sources: KnownSources): Relation => sql`
  WITH credit AS (
    SELECT *, concat_ws(':', day, currency, amount_minor, left(md5(concat(id, text)), 8)) AS likeness
    FROM ${lines} WHERE amount_minor > 0
  )
  SELECT record_number,
    concat(likeness, ':', row_number() OVER (PARTITION BY section, likeness ORDER BY record_number)) AS credit_id,
    day, currency, amount_minor, ${referenceWords(sql`text`)} AS words,
    ${processorsNamed(sql`whole_line`, sources)} AS processors, ${senderHash(sql`concat_ws(' ', text, payer)`)} AS sender
  FROM credit ORDER BY record_number`;
