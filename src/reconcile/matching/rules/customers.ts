// Whether a payer is an order's customer, by the hashes of their e-mail addresses and of the words of their names.
import { BANK, type Order, type Payment } from './model.js';
import { piecesOf } from './texts/pieces.js';

/** The strongest thing that the two share. They are `different` if both are known, and share nothing. */
export type Likeness = 'email' | 'name' | 'surname' | 'unknown' | 'different';

const MIN_SURNAME_LETTERS = 3;

/** Initials are left out. */
const wordsOf = (hashedText: string | null, minLetters = 2): string[] =>
  piecesOf(hashedText).flatMap(({ isNumber, length, hash }) => (isNumber || length < minLetters ? [] : hash));

/** Many statements have no column for the payer, and write the name into the text. */
export const payerWords = ({ name, gateway, text }: Payment): string[] =>
  wordsOf(name ?? (gateway === BANK ? text : null));

/** The last word of the customer's name. */
export const surnameOf = ({ name }: Order): string | undefined => wordsOf(name).at(-1);

export function likenessOf(payment: Payment, order: Order): Likeness {
  if (payment.email !== null && payment.email === order.email) return 'email';
  if (payment.name !== null && payment.name === order.name) return 'name';
  const [payer, customer] = [payerWords(payment), wordsOf(order.name)];
  if (payer.length === 0 || customer.length === 0) return payment.email && order.email ? 'different' : 'unknown';
  // Either may have middle names, and a bank may put the surname first.
  const [first = '', last = ''] = [customer[0], customer.at(-1)];
  if (customer.length > 1 && payer.includes(first) && payer.includes(last)) return 'name';
  return payer.includes(last) && wordsOf(order.name, MIN_SURNAME_LETTERS).includes(last) ? 'surname' : 'different';
}

export const isAlike = (likeness: Likeness): boolean => likeness !== 'unknown' && likeness !== 'different';

/** Under these keys an order is found by each payment that is like it at all. */
export const customerKeys = (order: Order): string[] => [order.email ?? [], surnameOf(order) ?? []].flat();

export const payerKeys = (payment: Payment): string[] => [
  ...new Set([payment.email ?? [], payerWords(payment)].flat()),
];
