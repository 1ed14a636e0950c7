import { formatDay } from '../../../core/days.js';
import type { Relation } from '../../../core/sql.js';
import { parsedFiles } from '../../stored/deliveries.js';
import { reportsAmong } from '../../stored/reports.js';
import { paidAfter, paymentsWithoutOrders, type ShopEnd, shopsThatEndEarly } from '../rules/excuses/late-orders.js';
import { downloadOf, excusing, noReach, type Reach, THE_ORDERS } from '../rules/excuses/model.js';
import type { Inquiry } from './circumstances.js';

/**
 * The payments that wait for a newer export of the orders, and how far the orders reach. A payment seldom shows which
 * shop it is for, so one break stands for all the shops.
 */
export async function findLateOrders(inquiry: Inquiry): Promise<{ excuses: Relation[]; reaches: Reach[] }> {
  const { home, run, session, kinds, orderEntries, timezone } = inquiry;
  const payments = paymentsWithoutOrders(inquiry);
  const hasPayments = kinds.includes('missing_order') || kinds.includes('unexplained_credit');
  const shops = hasPayments ? await session.all<ShopEnd>(shopsThatEndEarly(orderEntries, payments, timezone)) : [];
  const [first] = shops;
  if (!first) return { excuses: [], reaches: [] };

  const reports = reportsAmong(parsedFiles(home, run.id));
  const lackOf = ({ processor, lastDay }: ShopEnd): string => {
    const shop = reports.find((report) => report.processor === processor)?.sourceName ?? processor;
    return `The orders of ${shop} end on ${formatDay(lastDay)}.`;
  };
  const lack = shops.map(lackOf).join(' ');
  const waiting = excusing(paidAfter(payments, first.end), 'waiting', lack, downloadOf(THE_ORDERS));
  const reach = { ...noReach(THE_ORDERS, 'the orders'), end: first.end, lastDay: first.lastDay };
  return { excuses: [waiting], reaches: [reach] };
}
