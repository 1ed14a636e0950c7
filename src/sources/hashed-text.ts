// Free texts and names tell who paid and for what, and may be stored only as hashes. So each word and each number is
// replaced by its hash and its length. The punctuation stays, since it tells a date from an order's number.
import { createHash } from 'node:crypto';
import { type Sql, sql } from '../core/sql.js';

const HASH_LENGTH = 12;
/** Longer than any bank's text for one payment. */
const MAX_LETTERS = 2000;

/** A bank may write "Müller" as "Mueller" or as "Muller". */
const SPELLED_OUT_UMLAUT = '([aou])e';

const hashed = (text: Sql): Sql => sql`md5(${text})[:${HASH_LENGTH}]`;

/** The hash that `hashedText` gives a word of plain lower-case letters, or a number without leading zeros. */
export const hashOf = (plain: string): string =>
  createHash('md5')
    .update(plain.replace(new RegExp(SPELLED_OUT_UMLAUT, 'g'), '$1'))
    .digest('hex')
    .slice(0, HASH_LENGTH);

export const hashedNumber = (digits: Sql): Sql => hashed(sql`ltrim(${digits}, '0')`);

export const hashedEmail = (email: Sql): Sql =>
  sql`if(contains(${email}, '@'), ${hashed(sql`lower(trim(${email}))`)}, NULL)`;

/** In lower case, without accents, and with a space for all punctuation that says nothing. */
function folded(text: Sql): Sql {
  const plain = sql`replace(replace(strip_accents(lower(left(${text}, ${MAX_LETTERS}))), 'ß', 'ss'), 'ø', 'o')`;
  const spaced = sql`regexp_replace(${plain}, ${String.raw`[^\pL0-9./,:;#@+&-]+`}, ' ', 'g')`;
  return sql`regexp_replace(${spaced}, ${SPELLED_OUT_UMLAUT}, ${String.raw`\1`}, 'g')`;
}

/** Each run of letters, of digits and of punctuation. */
const PIECE = String.raw`\pL+|[0-9]+|[^\pL0-9]+`;

/**
 * A text's pieces, with `|` between them. A word is `w:LENGTH:HASH`. A number is
 * `n:LENGTH:HASH:LENGTH WITHOUT LEADING ZEROS`. If a space and more digits follow it, it also has the hash of the two as one
 * number, since a line may have ended between them. `piecesOf` in reconcile/matching reads this.
 */
export const hashedText = (text: Sql): Sql => sql`
  list_transform([regexp_extract_all(${folded(text)}, ${PIECE})], lambda pieces:
    nullif(array_to_string(list_transform(pieces, lambda piece, place:
      CASE
        WHEN piece >= 'a' THEN concat('w:', length(piece), ':', ${hashed(sql`piece`)})
        WHEN piece >= '0' AND piece < ':' THEN
          concat('n:', length(piece), ':', ${hashedNumber(sql`piece`)}, ':', length(ltrim(piece, '0')),
            CASE WHEN pieces[place + 1] = ' ' AND pieces[place + 2] < ':'
              THEN ':' || ${hashedNumber(sql`piece || pieces[place + 2]`)} END)
        ELSE piece
      END), '|'), ''))[1]`;
