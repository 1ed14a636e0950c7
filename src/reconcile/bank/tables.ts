// The two tables that parsing saves for a bank statement, whatever its format.
import { type Relation, type Schema, sql } from '../../core/sql.js';
import { LINE_WITHOUT_TEXTS, READ_STATEMENT } from '../../sources/banks/relations.js';
import { hashedName, hashedText } from '../../sources/hashed-text.js';
import type { KnownSources } from '../../sources/layouts/source.js';
import { referenceWords } from './rules/credits.js';
import { type BankRules, labelOf, speaksOfReversal } from './rules/labels.js';
import { processorsNamed, senderHash } from './rules/senders.js';

/** A row of `bank_lines`: a booked line, credit or debit. Its text names customers, so only hashes are kept. */
export const BANK_LINE: Schema = {
  ...LINE_WITHOUT_TEXTS,
  /** Of its id and its text. It tells apart lines of one day and amount. */
  text_hash: 'VARCHAR',
  /** A hash of each word that could be a reference. */
  words: 'VARCHAR[]',
  processors: 'VARCHAR[]',
  /** A hash of the words that could say who sent it. */
  sender: 'VARCHAR',
  /** Of the user's rule that covers it. */
  label: 'VARCHAR',
  /** For matching it with an order. */
  hashed_text: 'VARCHAR',
  hashed_name: 'VARCHAR',
};

/** A row of `bank_statements`. A statement has no text, so it is stored as it was read. */
export const BANK_STATEMENT: Schema = READ_STATEMENT;

/** Lines as they were read, with hashes in place of their texts. */
export const storedLines = (read: Relation, sources: KnownSources, rules: BankRules = {}): Relation => sql`
  SELECT record_number, statement, account, bank_id, booked_on, currency, amount_minor,
    coalesce(is_reversal, false) OR ${speaksOfReversal(sql`whole_line`)} AS is_reversal, balance_minor,
    left(md5(concat(bank_id, text)), 8) AS text_hash,
    ${referenceWords(sql`concat_ws(' ', text, other_text)`)} AS words,
    ${processorsNamed(sql`whole_line`, sources)} AS processors,
    ${senderHash(sql`concat_ws(' ', text, payer)`)} AS sender,
    ${labelOf(sql`whole_line`, rules)} AS label,
    ${hashedText(sql`concat_ws(' ; ', text, other_text)`)} AS hashed_text,
    ${hashedName(sql`payer`)} AS hashed_name
  FROM ${read}`;
