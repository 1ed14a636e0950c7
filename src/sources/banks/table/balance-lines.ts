// Rows of a statement that state a balance or a total. They are no money that moved.
import { joinSql, type Sql, sql } from '../../../core/sql.js';
import type { Cell } from '../../../files/read/model.js';

const OPENING = [
  '(opening|beginning|starting|previous|initial) (ledger )?balance|(balance )?brought forward|balance b/?f(wd)?',
  'anfangssaldo|anfangsbestand|eröffnungssaldo|alter (kontostand|saldo)|saldovortrag|beginsaldo|vorig saldo',
  'solde (initial|précédent|d.ouverture)|ancien solde|saldo (contabile )?(iniziale|inicial|anterior)',
  'ingående saldo|inngående saldo|alkusaldo|saldo początkowe|počáteční zůstatek|nyitó egyenleg',
  'algsaldo|sākuma atlikums|likutis pradžiai|pradinis likutis',
].join('|');

const CLOSING = [
  '(closing|ending) (ledger )?balance|(balance )?carried forward|balance c/?f(wd)?',
  'endsaldo|schlusssaldo|endbestand|neuer (kontostand|saldo)|eindsaldo|nieuw saldo',
  'solde (final|de clôture)|nouveau solde|saldo (contabile )?(finale|final)',
  'utgående saldo|loppusaldo|saldo końcowe|konečný zůstatek|záró egyenleg',
  'lõppsaldo|beigu atlikums|likutis pabaigai|galutinis likutis',
].join('|');

const OTHER = [
  '((debit|credit) )?turnover|total (debits|credits)|(available|daily|end of day) balance|umsatztotal|tagessaldo',
  'kontostand|saldo do dia|s a l d o|total des (mouvements|opérations)|käive|apgrozījums|apyvarta',
].join('|');

/** A word that is a label only before a date. Alone it can be a customer's reference, as for the balance of a bill. */
const BEFORE_A_DATE =
  '(balance|saldo|solde)( créditeur| débiteur| comptable| contabile)? (as of|as at|on|at|per|am|vom|au|al|a) [0-9]';

/** A word that is a label only on a row with both a credit and a debit. Alone it can be a company's name. */
const TOTAL = 'total(s|e|i|es)?|totaux|totaal|sum|summen?|summa|gesamt(summe)?|razem|celkem|összesen|yhteensä';

const SEPARATOR = '\x1F';

/** A whole cell: the label, and at most a date or a currency after it. */
const wholeCell = (labels: string): string =>
  `${SEPARATOR} *(${labels})( (as of|as at|on|at|per|am|vom|au|al|em))?[-0-9 .,:/()]*([a-z]{3}\\)?)? *${SEPARATOR}`;

/** `opening`, `closing` or `other` for a row that has such a label, and else null. */
export function balanceLabel({ columns }: { columns: readonly Cell[] }, goesBothWays: Sql = sql`false`): Sql {
  const cells = joinSql(columns.map(({ text }) => text));
  const row = sql`lower(concat_ws(${SEPARATOR}, '', ${cells}, ''))`;
  const has = (labels: string): Sql => sql`regexp_matches(${row}, ${wholeCell(labels)})`;
  return sql`
    CASE WHEN ${goesBothWays} AND ${has(TOTAL)} THEN 'other'
      WHEN NOT ${has([OPENING, CLOSING, OTHER, BEFORE_A_DATE].join('|'))} THEN NULL
      WHEN ${has(OPENING)} THEN 'opening' WHEN ${has(CLOSING)} THEN 'closing' ELSE 'other' END`;
}
