import type { Relation, Schema } from '../../core/sql.js';

/** Stands for the currency where a file names none. No currency has this code, so its amounts have two decimals. */
export const NO_CURRENCY = 'ZZZ';

/** All that a booked line has apart from its texts. */
export const LINE_WITHOUT_TEXTS: Schema = {
  /** A table's record. A fee that is booked beside a record's amount has its negative. In other formats, a count. */
  record_number: 'BIGINT',
  statement: 'INTEGER',
  /** As the file spells it. */
  account: 'VARCHAR',
  /** The bank's own id. It can be missing, and some banks give one id to several lines. */
  bank_id: 'VARCHAR',
  booked_on: 'DATE',
  currency: 'VARCHAR',
  /** Positive for money in, whether or not the line is a reversal. */
  amount_minor: 'BIGINT',
  is_reversal: 'BOOLEAN',
  /** The balance after the line, where the file states it. */
  balance_minor: 'BIGINT',
};

/** A booked line as it is read from any format. The four texts can name customers, and must not be stored. */
export const READ_LINE: Schema = {
  ...LINE_WITHOUT_TEXTS,
  /** What the bank says of the payment. */
  text: 'VARCHAR',
  /** More text in which a reference may stand. */
  other_text: 'VARCHAR',
  payer: 'VARCHAR',
  /** Everything that the line says, in which a processor may be named. */
  whole_line: 'VARCHAR',
};

/** The lines of one account that a file reports together. */
export const READ_STATEMENT: Schema = {
  /** Its number in its file, from 1. */
  statement: 'INTEGER',
  /** The format, and for a table its columns. Only lines of one dialect have texts that can be compared. */
  dialect: 'VARCHAR',
  /** `final`, or else `interim` or `notification`, whose lines come again in a final statement. */
  kind: 'VARCHAR',
  account: 'VARCHAR',
  currency: 'VARCHAR',
  opening_minor: 'BIGINT',
  opening_on: 'DATE',
  closing_minor: 'BIGINT',
  closing_on: 'DATE',
  /** The days that it covers. */
  first_day: 'DATE',
  last_day: 'DATE',
};

/** A statement file that has been read. The relations last as long as the session. */
export interface BankReading {
  lines: Relation;
  statements: Relation;
}
