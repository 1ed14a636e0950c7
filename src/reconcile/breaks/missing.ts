import { formatMoney } from '../../core/currencies.js';
import { sql } from '../../core/sql.js';
import { formatInstant } from '../../core/time.js';
import { counted } from '../../core/words.js';
import type { Session } from '../../duckdb/session.js';
import type { Home } from '../../store/home.js';
import { LOSS_SUBJECT, missedAt } from './rules/losses/breaks.js';
import type { NamedBreak } from './rules/tally.js';
import { lostRecords, storedBreaks } from './stored.js';

/** The break of a file whose records are missing, in a sentence. */
export function describeLoss({ subject, currency, amount, records }: NamedBreak): string {
  const file = subject.slice(0, subject.lastIndexOf(':'));
  const money = `${formatMoney(BigInt(amount ?? 0), currency ?? '')} ${currency}`;
  return `${file}: ${counted(records ?? 0, 'record')} (${money}) that an earlier run counted ${records === 1 ? 'is' : 'are'} missing.`;
}

/** A record that an earlier run of the job counted, and that is no longer among the inputs. */
export interface MissingRecord {
  /** The id of its file's break. */
  break: string;
  file: string;
  kind: string;
  id: string;
  currency: string;
  amount: bigint;
  /** ISO 8601, in UTC. */
  postedAt: string;
}

/** The missing records that a name stands for, largest first: it is their own id, their file or their break's id. */
export async function missingRecords(
  home: Home,
  run: string,
  session: Session,
  { name, limit }: { name: string; limit: number },
): Promise<MissingRecord[]> {
  const stored = storedBreaks(home, run);
  if (!stored.facts.lostFiles) return [];
  const rows = await session.all<Omit<MissingRecord, 'postedAt'> & { micros: bigint }>(sql`
    SELECT 'file:' || ${LOSS_SUBJECT} AS "break", file, kind, record_id AS id, currency, amount_minor AS amount,
      epoch_us(posted_at) AS micros
    FROM ${missedAt(await lostRecords(home, stored), BigInt(stored.facts.now.cutoff))}
    WHERE ${name} IN ("break", file, record_id, alias, source || ':' || record_id)
    ORDER BY amount DESC, kind, id LIMIT ${limit}`);
  return rows.map(({ micros, ...record }) => ({ ...record, postedAt: formatInstant(micros) }));
}
