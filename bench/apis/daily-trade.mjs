import { DAY, isoDate, JANUARY } from '../shop/calendar.mjs';

/** One day's trade, as the downloads from which the fakes are filled. Each day's money is paid out on the next. */
export function downloadsOf(day, orders) {
  const [date, next] = [isoDate(JANUARY + day * DAY), isoDate(JANUARY + (day + 1) * DAY)];
  const numbers = Array.from({ length: orders }, (_, index) => 1000 + day * orders + index);
  const file = (header, rowOf, share) =>
    [header, ...numbers.filter((number) => share === undefined || number % 3 === share).map(rowOf)].join('\n');
  return [
    file(
      'Name,Email,Financial Status,Id,Currency,Total,Created at',
      (n) => `#${n},,paid,${n},EUR,10.00,${date} 12:00:00 +0000`,
    ),
    file(
      'balance_transaction_id,created_utc,currency,gross,fee,reporting_category,source_id,automatic_payout_id,automatic_payout_effective_at_utc,payment_metadata[order_id]',
      (n) => `txn_${n},${date} 12:00:00,eur,10.00,0.00,charge,ch_${n},po_${day},${next} 00:00:00,${n}`,
      0,
    ),
    file(
      '"Date","Time",TimeZone,Type,Currency,Gross,Fee,Transaction ID,Invoice Number',
      (n) => `${date.split('-').reverse().join('/')},12:00:00,GMT,Express Checkout Payment,EUR,10.00,0.00,PP${n},${n}`,
      1,
    ),
    file(
      'Transaction Date,Type,Order,Payout Status,Payout Date,Payout ID,Amount,Fee,Net,Currency',
      (n) => `${date} 12:00:00 +0000,charge,#${n},paid,${date},${day + 1},10.00,0.00,10.00,EUR`,
      2,
    ),
  ];
}
