// An acceptance that names an account writes its break's money off to it. Without one, the money stays where it is.
import { type Relation, type Sql, sql } from '../../core/sql.js';
import { localDate } from '../../reconcile/bank/rules/days.js';
import { PAYOUT_SUBJECT } from '../../reconcile/breaks/rules/settlement.js';
import type { Facts } from './facts.js';
import { date, transfers } from './transfers.js';

const SENT_BEYOND_THE_SHOP = ['refund_sent_twice', 'refund_not_in_shop'];

/** A failed payout's money is back in the balance, and an ambiguous one's is at the bank. */
const NOT_LOST = ['failed', 'ambiguous', 'in_transit'];

/** `lines` are all that has been posted so far. */
export function writeOffs({ breaks, deposits, period, booksBegin }: Facts, lines: Relation): Relation[] {
  const [first, last] = [date(booksBegin), date(period.lastDay)];
  const accepted = sql`
    SELECT *, id AS record, account AS written_off_to,
      least(greatest(coalesce(${localDate(sql`since`, period.timezone)}, ${last}), ${first}), ${last}) AS day
    FROM ${breaks} WHERE standing = 'accepted' AND account IS NOT NULL`;
  const debit: ['write_offs', Sql] = ['write_offs', sql`written_off_to`];
  const writeOff = { event: 'write_off', debit, amount: sql`amount_minor`, hasNoRow: true } as const;
  const held = (role: string, key: Sql): Relation => sql`
    SELECT ${key} AS key, currency, sum(amount_minor) AS amount_minor FROM ${lines} WHERE role = ${role} GROUP BY ALL`;

  // An order may have a break of its payments and one of its refunds, and has only one balance.
  const ofOrders = sql`
    SELECT record, day, written_off_to, subject, balance.*
    FROM ${accepted} JOIN ${held('receivable', sql`order_id`)} AS balance ON key = subject
    WHERE source = 'order' OR source = 'refunds' AND kind NOT IN ${SENT_BEYOND_THE_SHOP} AND balance.amount_minor < 0
    QUALIFY 1 = row_number() OVER (PARTITION BY subject ORDER BY source)`;
  const ofUnmatched = sql`
    SELECT record, day, written_off_to, balance.* FROM ${accepted} JOIN ${held('unmatched', sql`break_id`)} AS balance ON key = id`;
  const ofPayouts = sql`
    SELECT record, day, written_off_to, processor, deposit.currency, coalesce(difference_minor, deposit.amount_minor) AS amount_minor
    FROM ${accepted} AS break
    JOIN (SELECT *, 'payout:' || ${PAYOUT_SUBJECT} AS id FROM ${deposits} WHERE status NOT IN ${NOT_LOST}) AS deposit USING (id)
    WHERE (credited_currency <> deposit.currency) IS NOT TRUE`;
  return [
    transfers(ofOrders, { ...writeOff, credit: 'receivable', order: sql`subject` }),
    transfers(ofUnmatched, { ...writeOff, credit: 'unmatched' }),
    transfers(ofPayouts, { ...writeOff, credit: ['in_transit', sql`processor`] }),
    transfers(sql`FROM ${accepted} WHERE kind IN ${SENT_BEYOND_THE_SHOP}`, {
      ...writeOff,
      credit: 'refunds',
      order: sql`subject`,
    }),
    transfers(sql`FROM ${accepted} WHERE source = 'dispute'`, {
      ...writeOff,
      credit: ['disputes', sql`split_part(subject, ':', 1)`],
    }),
  ];
}
