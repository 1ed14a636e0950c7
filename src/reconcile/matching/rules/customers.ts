// Whether a payer is an order's customer, by the hashes of their e-mail addresses and of the words of their names.
import { BANK, type Order, type Payment, type Person } from './model.js';
import { lastWordOf, piecesOf } from './texts/pieces.js';
import { LEGAL_FORMS, TITLES } from './texts/vocabulary.js';

/** The strongest thing that the two share. They are `different` if both are known, and share nothing. */
export type Likeness = 'email' | 'name' | 'surname' | 'unknown' | 'different';

const MIN_SURNAME_LETTERS = 3;

/** The words of a name, without its initials, titles and legal form. */
interface Name {
  words: string[];
  /** The last word, if it can tell people apart by itself. That of "Harbour Trading Ltd" cannot. */
  surname: string | undefined;
}

const isNoName = (hash: string): boolean => TITLES.has(hash) || LEGAL_FORMS.has(hash);

/** Each name is compared many times. */
const names = new WeakMap<Person, Name>();

function nameOf(person: Person, hashedName: string | null): Name {
  let name = names.get(person);
  if (!name) {
    const pieces = piecesOf(hashedName);
    const words = pieces.filter(({ isNumber, length, hash }) => !isNumber && length > 1 && !isNoName(hash));
    const hasSurname = words.length === 1 || !pieces.some(({ hash }) => LEGAL_FORMS.has(hash));
    const last = words.at(-1);
    name = {
      words: words.map(({ hash }) => hash),
      surname: hasSurname && last && last.length >= MIN_SURNAME_LETTERS ? last.hash : undefined,
    };
    names.set(person, name);
  }
  return name;
}

/** Many statements have no column for the payer, and write the name into the text. */
export const payerWords = (payment: Payment): string[] =>
  nameOf(payment, payment.name ?? (payment.gateway === BANK ? payment.text : null)).words;

export function likenessOf(payment: Payment, order: Order): Likeness {
  if (payment.email !== null && payment.email === order.email) return 'email';
  const [payer, { words, surname }] = [payerWords(payment), nameOf(order, order.name)];
  if (payer.length === 0 || words.length === 0) return payment.email && order.email ? 'different' : 'unknown';
  // Either may have middle names, and a bank may put the surname first. One word, such as "Guest", is no whole name.
  const [first = '', last = ''] = [words[0], words.at(-1)];
  if (words.length > 1 && payer.includes(first) && payer.includes(last)) return 'name';
  // A whole Chinese name may be one word of two letters.
  const isShared = payment.name === order.name || (surname !== undefined && payer.includes(surname));
  return isShared ? 'surname' : 'different';
}

export const isAlike = (likeness: Likeness): boolean => likeness !== 'unknown' && likeness !== 'different';

export const emailKeys = ({ email }: Person): string[] => (email ? [email] : []);

export function surnameKeys(order: Order): string[] {
  // Most names end in the surname, and need not be read whole.
  const last = lastWordOf(order.name);
  if (last && isNoName(last)) return nameOf(order, order.name).words.slice(-1);
  return last ? [last] : [];
}

/** Under these keys an order is found by each payment that is like it at all. */
export const customerKeys = (order: Order): string[] => [...emailKeys(order), ...surnameKeys(order)];

export const payerKeys = (payment: Payment): string[] => [...emailKeys(payment), ...payerWords(payment)];
