const SYLLABLES = 'ba bri da dé fen go ha ilo ju ka lö mi nu ño pe qua ri sa tü ul va wy xe yo zë thor'.split(' ');

export const withoutAccents = (text) => text.normalize('NFD').replace(/\p{M}/gu, '');

export const fill = (template, values) => template.replace(/\{(\w+)\}/g, (_, name) => values[name]);

export function inventedWord(luck, syllables) {
  const word = Array.from({ length: syllables }, () => luck.pick(SYLLABLES)).join('');
  return word[0].toUpperCase() + word.slice(1);
}

export const inventedName = (luck) => `${inventedWord(luck, 2)} ${inventedWord(luck, 3)}`;

/** A customer whose own numbers are those of other people's orders of the same days. */
export function newCustomer({ luck, profile }, orderNumber) {
  const nearby = () => Math.max(1, orderNumber + luck.pick([-1, 1]) * luck.between(1, 60));
  const [first, last] = inventedName(luck).split(' ');
  const house = luck.chance(0.3) ? nearby() : luck.between(1, 240);
  return {
    first,
    last,
    name: `${first} ${last}`,
    email: `${withoutAccents(first + last).toLowerCase()}${nearby()}@example.com`,
    company: luck.chance(0.1) ? fill(profile.wording.company, { word: inventedWord(luck, 3) }) : '',
    number: nearby(),
    house,
    street: fill(profile.wording.street, { house, word: inventedWord(luck, 2) }),
    postcode: profile.postcode(luck),
    phone: `000 555 ${nearby()}`,
    iban: `XX00 XMPL ${luck.digits(4)} ${nearby()} ${luck.digits(2)}`,
  };
}

const SPELLINGS = [
  ({ name }) => name,
  ({ name }) => withoutAccents(name).toUpperCase(),
  ({ name }) => name.toLowerCase(),
  ({ first, last }) => `${last}, ${first}`,
  ({ first, last }) => withoutAccents(`${last} ${first}`).toUpperCase(),
];

/** The customer's own name, as a bank or a wallet holds it. */
export const respelledName = (luck, customer) => luck.pick(SPELLINGS)(customer);

/** Who holds the account that a transfer comes from. */
export const PAYERS = {
  buyer: respelledName,
  initial: (_, { first, last }) => `${first[0]}. ${last}`,
  spouse: (luck, { last }) => `${inventedWord(luck, 2)} ${last}`,
  company: (_, { company }) => company,
  stranger: inventedName,
};
