import { spellDate } from '../calendar.mjs';
import { csv, major } from './text.mjs';

export function carrierAdvice(parcels) {
  const rows = parcels.map(({ advice, at, id, order, fee }) => ({
    Advice: advice,
    Date: spellDate(at, 'DD.MM.YYYY'),
    Parcel: id,
    Reference: order.name,
    Collected: major(order.total),
    Fee: major(fee),
  }));
  return csv('Advice,Date,Parcel,Reference,Collected,Fee', rows);
}
