import { listOf, mapOf } from '../core/options/collections.js';
import { type Checked, inside, type Kind, refusal, type Schema } from '../core/options/schema.js';
import { oneOf, textThat } from '../core/options/values.js';
import { ROLES } from './postings.js';

const JOURNAL_FORMATS = ['hledger', 'xero', 'quickbooks'] as const;

export const USUAL_TAX_RATE = 'Tax Exempt';

const MAX_NAME_LENGTH = 200;

const name = textThat(
  (text) => text.length <= MAX_NAME_LENGTH && /[\p{L}\p{N}]/u.test(text) && !/\p{Cc}/u.test(text),
  `a name on one line, of at most ${MAX_NAME_LENGTH} characters`,
  // YAML is read as text, but an editor takes 4000 for a number.
  { type: ['string', 'number'] },
);

const code = textThat((text) => /^\S{1,10}$/.test(text), 'a code of at most 10 characters', {
  type: ['string', 'number'],
});

/** A value for each account. A key is a role, such as `fees`, and may go on to narrow it, as in `fees.stripe.EUR`. */
function byAccount(value: Kind<string>, example: string): ReturnType<typeof mapOf<string, string>> {
  const values = mapOf(value, `an account's key and its value, such as ${example}`);
  return {
    ...values,
    check(given, spot) {
      const checked = values.check(given, spot);
      const unknown = Object.keys(checked).find((key) => !ROLES.some((role) => role === key.split('.')[0]));
      if (unknown === undefined) return checked;
      throw refusal(inside(spot, unknown), unknown, `a key that starts with one of ${ROLES.join(', ')}`);
    },
  };
}

/** The options of a close that shape its journal. A job in `daybook.yaml` may have them too. */
export const BOOK_OPTIONS = {
  accounts: {
    kind: byAccount(name, 'sales=Income:Webshop'),
    flag: '--account-name <key=name>',
    help: 'Name an account of the journal, as in sales=Income:Webshop.',
  },
  journal: {
    kind: listOf(oneOf(JOURNAL_FORMATS)),
    flag: '--journal <format>',
    help: 'Also write the journal for this program.',
  },
  accountCodes: {
    kind: byAccount(code, 'sales=200'),
    flag: '--account-code <key=code>',
    help: 'Give the code that an account has in Xero, as in sales=200.',
  },
  xeroTaxRate: {
    kind: name,
    flag: '--xero-tax-rate <name>',
    help: 'Name the rate in Xero that adds no tax, such as "No VAT".',
    defaultInWords: USUAL_TAX_RATE,
  },
} as const satisfies Schema;

export type BookSettings = Checked<typeof BOOK_OPTIONS>;
