// What a line's text says. It is asked while the file is parsed, since no text is stored.
import { joinSql, type Sql, sql } from '../../../core/sql.js';

/** The user's rules: a text, and the label of the lines that have it. */
export type BankRules = Readonly<Record<string, string>>;

/** Banks print capitals, drop accents and pad with spaces. */
const plain = (text: Sql): Sql => sql`regexp_replace(strip_accents(lower(${text})), '\\s+', ' ', 'g')`;

/** Where several rules fit, the one with the longest text decides, so their order never matters. */
export function labelOf(text: Sql, rules: BankRules): Sql {
  const longestFirst = Object.entries(rules).sort(
    ([one], [other]) => other.length - one.length || (one < other ? -1 : 1),
  );
  if (longestFirst.length === 0) return sql`NULL::VARCHAR`;
  const cases = longestFirst.map(([wanted, label]) => sql`WHEN contains(line, ${plain(sql`${wanted}`)}) THEN ${label}`);
  return sql`list_transform([${plain(text)}], lambda line: CASE ${joinSql(cases, ' ')} END)[1]`;
}

const REVERSAL_WORDS =
  '(?i)\\b(revers|return|recall|storn|retour|r(ü|ue?)ck(buchung|(ü|ue?)berweisung|gabe|ruf)|annul|anul|rejet|devoluci|terugboeking)';

/** Only some formats have a mark for a line that undoes another. */
export const speaksOfReversal = (text: Sql): Sql => sql`coalesce(regexp_matches(${text}, ${REVERSAL_WORDS}), false)`;
