import { DAY, HOUR, JANUARY, MINUTE, OPENED, SECOND } from '../calendar.mjs';
import { sum } from '../luck.mjs';
import { newCustomer } from './customers.mjs';

const TEAS = ['Assam', 'Sencha', 'Oolong', 'Rooibos', 'Chai', 'Jasmine', 'Matcha', 'Mint'];
const PACKS = { '100 g': 695, '250 g': 1450, '1 kg': 4600 };
const GOODS = TEAS.flatMap((tea, rank) =>
  Object.entries(PACKS).map(([pack, price]) => ({ name: `${tea} ${pack}`, price: price + rank * 135 })),
);
const FLASH_SALE = {
  start: Date.UTC(2026, 0, 8, 19),
  share: 0.15,
  items: [{ name: 'Tasting box', price: 2026, quantity: 1 }],
  methods: { card: 80, paypal: 20 },
};
const FREE_SHIPPING_FROM = 6000;
const SHIPPING = 395;

function basket(luck) {
  const count = luck.pick([1, 1, 1, 2, 2, 3]);
  const goods = new Set(Array.from({ length: count }, () => luck.pick(GOODS)));
  return [...goods].map((good) => ({ ...good, quantity: luck.pick([1, 1, 1, 2, 3]) }));
}

/** When orders are placed. A visit that `repeats` another is the same customer, buying the same thing again. */
function visits({ luck, end, hasSale }, count) {
  const inSale = hasSale ? Math.round(count * FLASH_SALE.share) : 0;
  const repeated = Math.round(count * 0.04);
  const ordinary = count - inSale - repeated;
  const earlier = Math.round((ordinary * (JANUARY - OPENED)) / (end - JANUARY));
  const spread = (many, from, to) =>
    Array.from({ length: many }, () => ({ at: from + luck.delay(0, to - from - SECOND) }));

  const firsts = spread(ordinary, JANUARY, end);
  const repeats = firsts.slice(0, repeated).map((first) => {
    const gap = luck.chance(0.2) ? luck.delay(MINUTE, 4 * MINUTE) : luck.delay(HOUR, 12 * DAY);
    first.isRepeated = true;
    return { at: Math.min(first.at + gap, end - SECOND), repeats: first };
  });
  const sale = spread(inSale, FLASH_SALE.start, FLASH_SALE.start + HOUR).map(({ at }) => ({ at, isInSale: true }));
  return [...spread(earlier, OPENED, JANUARY), ...firsts, ...repeats, ...sale].sort((one, other) => one.at - other.at);
}

function choices(books, visit, number) {
  const { luck, profile, orders } = books;
  if (visit.repeats) return visit.repeats.order;
  const isReturning = !visit.isInSale && orders.length > 0 && luck.chance(0.2);
  return {
    customer: isReturning ? luck.pick(orders).customer : newCustomer(books, number),
    method: luck.weighted(visit.isInSale ? FLASH_SALE.methods : profile.methods),
    items: visit.isInSale ? FLASH_SALE.items : basket(luck),
  };
}

/** Places `count` orders from January on, and December's before them. */
export function placeOrders(books, count) {
  const { numbering, storefront } = books.profile;
  const all = visits(books, count);
  const firstNumber = Math.max(101, numbering.firstOfJanuary - (all.length - count));
  for (const [index, visit] of all.entries()) {
    const number = firstNumber + index;
    const name = numbering.prefix + String(number).padStart(numbering.width, '0');
    const id = storefront === 'shopify' ? String(7_300_000_000_000 + number * 65_536) : name;
    const { customer, method, items } = choices(books, visit, number);
    const subtotal = sum(items, ({ price, quantity }) => price * quantity);
    const shipping = visit.isInSale || subtotal >= FREE_SHIPPING_FROM ? 0 : SHIPPING;
    visit.order = {
      id,
      name,
      number,
      at: visit.at,
      customer,
      method,
      items,
      shipping,
      total: subtotal + shipping,
      isInSale: Boolean(visit.isInSale),
      isOneOfTwins: Boolean(visit.repeats || visit.isRepeated),
      keys: [...new Set([id, name])],
      scenario: '',
      // What the shop believes, which is what its export shows.
      paidAt: Infinity,
      cancelledAt: Infinity,
      refunds: [],
      paymentReference: '',
    };
    books.orders.push(visit.order);
  }
}

/** An order as the shop shows it at a time. */
export const stateOf = (order, when) => ({
  isPaid: order.paidAt < when,
  isCancelled: order.cancelledAt < when,
  refunded: sum(order.refunds, ({ at, amount }) => (at < when ? amount : 0)),
});
