// What headings and cells are likely to mean, the likeliest first. Headings are in lower case, with letters and digits only.
import type { Rows, StateName } from './layout-file.js';

const DATE = [
  /^(date|datum|created(at)?|timestamp|zeitstempel|time)$/,
  /^(order|transaction|bestell)(date|datum)/,
  /processed|created|date|datum|day/,
];
const CURRENCY = [/^(currency|währung|devise)(code)?$/, /^(holding|settlement|order)currency$/, /currency$|^ccy$/];
const ORDER = [
  /^(order|bestell(ung)?|invoice|receipt)(id|no|nr|number|nummer|ref|reference)?$/,
  /^(merchant)?(reference|referenz|ref)$/,
];
const EMAIL = [/^(customer|billing|payer|buyer|shopper)e?mail/, /^e?mail/];
const NAME = [/^(customer|billing|payer|buyer|shopper|full)name|^(customer|kunde|name)$/];

export const MONEY_HEADINGS: Record<string, RegExp[]> = {
  id: [
    /^(transaction|transaktions|txn|payment|charge|capture|refund)(id|code|no|number)$/,
    /^id$|parcel|tracking|shipment/,
  ],
  order: ORDER,
  payoutDate: [/^(payout|settlement|remittance|auszahlungs)(date|datum)$|^availableon$/],
  date: DATE,
  currency: CURRENCY,
  gross: [/^(gross|brutto)/, /^(amount|betrag|total|collected|paid)/, /amount$/],
  fee: [/^(fees?|gebühr(en|enbetrag)?|commission|charges)$/, /^deduction|fees?$/],
  net: [/^net(amount|in.*)?$/],
  batch: [
    /^(payout|settlement|batch|remittance|advice|auszahlungs)(id|no|number|ref|reference)$/,
    /^(batch|advice|avis|remittance)$/,
  ],
  payment: [/^(original|parent|related)(payment|transaction)?(id)?$/],
  email: EMAIL,
  name: NAME,
  text: [/^(description|beschreibung|notes?|memo|subject)$/],
};

export const ORDER_HEADINGS: Record<string, RegExp[]> = {
  id: [...ORDER, /^(id|no|nr|number)$/],
  cancelled: [/^cancell?ed(at|on|date)$/],
  date: DATE,
  currency: CURRENCY,
  refunded: [/refund|erstatt/],
  total: [/^(order|grand|invoice)total|^total(amount|price|gross|incl.*)?$|^gesamt/, /^(amount|gross|betrag)/],
  tax: [/^(total|sales)?(tax(es)?|vat|gst|mwst|ust|btw|tva)(total|amount|betrag)?$/],
  status: [/status$|^state$/],
  paymentMethod: [/^(paymentmethod|gateway|zahlungsart|zahlart)/],
  email: EMAIL,
  name: NAME,
};

export const TYPE = [/^(transaction|record|action|entry)?(type|kind)$|^(transaktions|buchungs)art$|^typ$/];
export const STATUS = [/^(status|state)$/, /status$/];

export const ROW_WORDS: [Rows, RegExp][] = [
  ['won disputes', /(chargeback|dispute).*(won|revers)/i],
  ['fees', /fee|gebühr|commission/i],
  ['disputes', /^(chargeback|dispute|rückbuchung)$/i],
  ['refunds', /^(partial )?(refund(ed)?|return|(rück)?erstattung)$/i],
  ['payouts', /^(payout|withdrawal|auszahlung)$/i],
  ['payments', /^(sale|charge|capture|payment|purchase|umsatz|zahlung)$/i],
];

export const STATE_WORDS: [StateName, RegExp][] = [
  ['completed', /^(success|succeeded|complete|paid|settled|captured|erfolgreich|gezahlt)/i],
  ['pending', /pending|processing|ausstehend/i],
  ['failed', /fail|declin|refus|fehlgeschlagen|abgelehnt/i],
  ['cancelled', /cancel|storniert|abgebrochen/i],
  ['awaiting payment', /pending|awaiting|unpaid|hold|ausstehend|offen/i],
  ['abandoned', /fail|draft|abandon|expired|fehlgeschlagen/i],
];
