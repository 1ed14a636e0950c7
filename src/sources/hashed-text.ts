// Free texts and names tell who paid and for what, and may be stored only as hashes. So each word and each number is
// replaced by its hash and its length. The punctuation stays, since it tells a date from an order's number.
import { createHash } from 'node:crypto';
import { type Sql, sql } from '../core/sql.js';

const HASH_LENGTH = 12;
/** Longer than any bank's text for one payment. */
const MAX_LETTERS = 2000;

/** A bank may write "Müller" as "Mueller" or as "Muller". */
const SPELLED_OUT_UMLAUT = '([aou])e';

const hashed = (text: Sql): Sql => sql`substring(md5(${text}), 1, ${HASH_LENGTH})`;

/** The hash that `hashedText` gives a word of plain lower-case letters, or a number without leading zeros. */
export const hashOf = (plain: string): string =>
  createHash('md5')
    .update(plain.replace(new RegExp(SPELLED_OUT_UMLAUT, 'g'), '$1'))
    .digest('hex')
    .slice(0, HASH_LENGTH);

export const hashedNumber = (digits: Sql): Sql => hashed(sql`ltrim(${digits}, '0')`);

export const hashedEmail = (email: Sql): Sql =>
  sql`if(contains(${email}, '@'), ${hashed(sql`lower(trim(${email}))`)}, NULL)`;

/** Wide, Arabic, Persian and Devanagari digits, and the letters that `strip_accents` leaves as they are. */
const UNCOMMON = '０１２３４５６７８９٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹०१२३४५६७८९＃－øØłŁđĐı';
const COMMON = `${'0123456789'.repeat(4)}#-oollddi`;

/** `translate` is slow, and few texts need it. */
const inCommonSigns = (text: Sql): Sql =>
  sql`if(regexp_matches(${text}, ${`[${UNCOMMON}]`}), translate(${text}, ${UNCOMMON}, ${COMMON}), ${text})`;

/** In lower case and without accents. */
function folded(text: Sql): Sql {
  const plain = sql`replace(strip_accents(lower(left(${inCommonSigns(text)}, ${MAX_LETTERS}))), 'ß', 'ss')`;
  return sql`regexp_replace(${plain}, ${SPELLED_OUT_UMLAUT}, ${String.raw`\1`}, 'g')`;
}

/** Null if there are none. `array_to_string` and `nullif` are macros, each of which would repeat the expression. */
export const joined = (pieces: Sql, separator = '|'): Sql => sql`list_aggregate(${pieces}, 'string_agg', ${separator})`;

const WORD = sql`concat('w:', length(piece), ':', ${hashed(sql`piece`)})`;

const number = (digits: Sql): Sql =>
  sql`concat('n:', length(${digits}), ':', ${hashedNumber(digits)}, ':', length(ltrim(${digits}, '0')))`;

/** Numbers with spaces between them. A line may have ended there, so each also has its hash as one with the next. */
const SPACED_NUMBERS = joined(
  sql`list_transform(string_split(piece, ' '), lambda digits, place:
    concat(${number(sql`digits`)}, ':' || ${hashedNumber(sql`digits || string_split(piece, ' ')[place + 1]`)}))`,
  '| |',
);

/** Each run of letters, of digits with single spaces among them, and of punctuation. */
const PIECE = String.raw`\pL+|[0-9]+(?: [0-9]+)*|[^\pL0-9]+`;
const SAYS_SOMETHING = String.raw`\pL0-9./,:;#@+&-`;
/** Each run of other signs, except a lone space: every match costs time, and most texts then have none. */
const SAYS_NOTHING = ` [^${SAYS_SOMETHING}]+|[^ ${SAYS_SOMETHING}][^${SAYS_SOMETHING}]*`;

/**
 * A text's pieces, with `|` between them. A word is `w:LENGTH:HASH`. A number is `n:LENGTH:HASH:LENGTH WITHOUT LEADING
 * ZEROS`, and then perhaps its hash as one with the next. `piecesOf` in reconcile/matching reads this.
 */
export const hashedText = (text: Sql): Sql =>
  joined(sql`
    list_transform(regexp_extract_all(regexp_replace(${folded(text)}, ${SAYS_NOTHING}, ' ', 'g'), ${PIECE}), lambda piece:
      CASE
        WHEN piece >= 'a' THEN ${WORD}
        WHEN piece < '0' OR piece >= ':' THEN piece
        WHEN contains(piece, ' ') THEN ${SPACED_NUMBERS}
        ELSE ${number(sql`piece`)}
      END)`);

/** The same with only the words, which is all that counts in a name. */
export const hashedName = (name: Sql): Sql =>
  joined(sql`list_transform(regexp_extract_all(${folded(name)}, ${String.raw`\pL+`}), lambda piece: ${WORD})`);
