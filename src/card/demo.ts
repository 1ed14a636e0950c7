import { createHash } from 'node:crypto';
import { isBusinessDay } from '../core/calendars.js';
import { dayOf, formatDay, weekdayOf } from '../core/days.js';
import type { Demo, Inputs } from '../steps/plan.js';

const LAST_DAY = dayOf(2026, 1, 30);
const DAYS = 100;
/** From Sunday to Saturday. */
const PURCHASES_A_DAY = [230, 170, 175, 185, 200, 260, 300];
const MEAN_DELAYS = [2.2, 1.2, 1, 1, 1.4, 3, 2.8];
const DEMO_OPTIONS = { input: [], profile: { segment: 'bank' } };

/** One made-up purchase as the feed reports it, or nothing if it has yet to arrive. The same on every machine. */
function purchase(bought: number, id: string): string[] {
  const bytes = createHash('sha256').update(id).digest();
  const chance = (index: number): number => (bytes.readUInt16BE(2 * index) + 1) / 2 ** 16;
  const [bank, cardType] = [chance(0) < 0.6 ? 'north' : 'south', chance(1) < 0.55 ? 'debit' : 'credit'];
  let posted = bought;
  while (cardType === 'debit' && !isBusinessDay('us-fed', posted)) posted++;
  const meanDelay = (MEAN_DELAYS[weekdayOf(posted)] ?? 0) + (bank === 'south' ? 2.5 : 0.5);
  const filed = posted + Math.floor(-Math.log(chance(2)) * meanDelay);
  const cents = 300 + Math.floor(9000 * chance(3) * chance(4));
  const amount = String(cents).replace(/\d\d$/, '.$&');
  return filed > LAST_DAY ? [] : [[id, bank, cardType, amount, formatDay(posted), formatDay(filed)].join(',')];
}

/** A feed with both distortions: debits wait for a business day, and every row takes some days to arrive. */
function demoFeed(): Inputs {
  const lines = ['txn_id,bank,card_type,amount,date,file_date'];
  for (let day = LAST_DAY - DAYS + 1; day <= LAST_DAY; day++) {
    const purchases = PURCHASES_A_DAY[weekdayOf(day)] ?? 0;
    for (let number = 1; number <= purchases; number++) lines.push(...purchase(day, `t${day}-${number}`));
  }
  return { input: { generated: [{ name: 'demo-cards.csv', content: `${lines.join('\n')}\n` }] } };
}

export const cardDemo = (name: string): Demo => ({ options: { ...DEMO_OPTIONS, name }, inputs: demoFeed() });
