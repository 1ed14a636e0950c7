import { joinSql, type Sql, sql } from '../../../core/sql.js';
import { joined } from '../../../sources/hashed-text.js';
import type { KnownSources } from '../../../sources/layouts/source.js';

/** Banks run a name into the word after it, but "Stripes Ltd" is someone else. */
const asWord = (names: string): string => `(^|[^a-z])(${names})(pay|transfer|technology|europe|inc|[^a-z]|$)`;

/** Words that say how money came and not from whom, in lower case and without accents. */
const NEUTRAL_WORDS = `
  ach automated bacs bank batch bgc chaps credit credits deposit direct eft electronic faster for fpi fps from funds
  giro incoming inst instant inward online payment payments payout payouts receipt received ref reference sct sepa
  settlement tfr transfer trf wire end notprovided chf eur gbp usd
  auszahlung echtzeit eingang eref gutschr gutschrift svwz uberweisung uberweisungsgutschrift ueberweisung von zahlung
  zahlungseingang bijschrijving overboeking overschrijving uitbetaling van faveur recu versement vir virement votre
  abono accredito bonifico recibida transferencia przelew insattning overforing overforsel`
  .trim()
  .split(/\s+/);

/** The processors that a text names. */
export function processorsNamed(text: Sql, sources: KnownSources): Sql {
  const named = sources.flatMap(({ processor, asSender }) =>
    asSender ? sql`CASE WHEN regexp_matches(lower(${text}), ${asWord(asSender.source)}) THEN ${processor} END` : [],
  );
  return sql`list_filter([${joinSql(named)}], lambda processor: processor IS NOT NULL)`;
}

/** A hash of the words that could say who sent a credit, or null if it has none. Codes and numbers say nothing. */
export function senderHash(text: Sql): Sql {
  const words = sql`regexp_extract_all(strip_accents(lower(${text})), '[\\pL\\pM\\pN_]+')`;
  const telling = sql`list_filter(${words}, lambda word:
    strlen(word) > 2 AND NOT regexp_matches(word, '[0-9_]') AND NOT list_contains(${NEUTRAL_WORDS}, word))`;
  return sql`md5(${joined(sql`list_sort(list_distinct(${telling}))`, ' ')})`;
}
