import { spellDate } from '../calendar.mjs';
import { major } from '../formats/text.mjs';
import { fill } from './customers.mjs';

const SPELLINGS = [
  ({ name }) => name,
  ({ name }) => name,
  ({ name }) => name.toLowerCase(),
  ({ name }) => name.replace(/\W/g, ''),
  ({ name }) => name.replace(/\W/g, ' ').trim(),
  ({ name }) => name.replace('-', '/'),
  ({ name }) => name.replace(/^\D+/, ''),
  ({ name }) => name.replace(/(?<=\D)0+/, ''),
  ({ name }) => name.replace(/\d/, '0$&'),
  ({ number }) => String(number),
  ({ number }) => `#${number}`,
];

/** An order's number as people write it: other case or separators, fewer or more zeros, or without its prefix. */
export const spellReference = ({ luck }, order) => luck.pick(SPELLINGS)(order);

/** One of the last two digits is wrong, so the number is that of somebody else's order of the same days. */
function mistyped(luck, { name }) {
  const place = name.length - luck.between(1, 2);
  const digit = (Number(name[place]) + luck.between(1, 9)) % 10;
  return name.slice(0, place) + digit + name.slice(place + 1);
}

/** A number that is no order's, though it looks like one. */
function decoy({ luck, profile }, { customer, at }, amount) {
  return fill(luck.pick(profile.wording.decoys), {
    ...customer,
    customer: customer.number,
    year: spellDate(at, 'YYYY'),
    date: spellDate(at, luck.pick([profile.datePattern, profile.datePattern.replace(/\W/g, ' ')])),
    amount: major(amount),
  });
}

function reference(books, orders, clue) {
  const { luck, profile } = books;
  const [order] = orders;
  if (clue === 'bank_typo') return mistyped(luck, order);
  if (clue === 'bank_text_split') return `${order.name.slice(0, -2)}\n${order.name.slice(-2)}`;
  return orders.map((each) => spellReference(books, each)).join(luck.pick(profile.wording.and));
}

/** What a customer types into a transfer. */
export function transferText(books, { orders, amount, clue, remark = '' }) {
  const { luck, profile } = books;
  const { references, chatter } = profile.wording;
  const isQuoted = clue !== 'bank_name_amount';
  const core = isQuoted ? fill(luck.pick(references), { ref: reference(books, orders, clue) }) : luck.pick(chatter);
  const parts = [core, remark];
  if (luck.chance(0.45)) parts[luck.pick(['push', 'unshift'])](decoy(books, orders[0], amount));
  return parts.filter(Boolean).join(' ');
}
