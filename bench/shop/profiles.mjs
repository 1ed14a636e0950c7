import { HOUR } from './calendar.mjs';

// What differs from shop to shop. Shares are weights, and a fee is basis points and minor units. In the wording, a
// word in braces is filled in: see trade/transfer-text.mjs.

const days = (...dates) => dates.map((date) => Date.parse(date));

/** WooCommerce, Stripe, PayPal and MT940. Bare order numbers run through the years. */
const uk = {
  currency: 'GBP',
  zone: { name: 'Europe/London', short: 'GMT', offset: 0, suffix: '+0000' },
  holidays: days('2025-12-25', '2025-12-26', '2026-01-01'),
  datePattern: 'DD/MM/YYYY',
  storefront: 'woocommerce',
  numbering: { prefix: '', width: 0, firstOfJanuary: 1960 },
  methods: { card: 62, paypal: 23, transfer: 15 },
  methodTitles: { card: 'Credit / Debit Card', paypal: 'PayPal', transfer: 'Direct bank transfer' },
  card: {
    processor: 'stripe',
    clues: { metadata: 55, description: 21, customer_amount_time: 20, amount_time: 4 },
    fee: { points: 150, fixed: 20 },
    daysToPayout: 3,
    daysInTransit: 0,
    payer: 'Stripe Payments UK Ltd',
  },
  bank: { format: 'mt940', account: 'GB00XMPL20260000194821' },
  endsEarly: 'paypal',
  postcode: (luck) => `ZZ${luck.between(1, 29)} ${luck.between(1, 9)}XA`,
  wording: {
    street: '{house} {word} Close',
    company: '{word} Joinery Ltd',
    references: ['{ref}', '{ref}', 'Order {ref}', 'ord{ref}', 'INV {ref}', 'ref {ref} thanks', 'Payment for no. {ref}'],
    and: [' & ', ' and ', ', ', '/'],
    chatter: ['Tea', 'Online order', 'Thank you', 'Birthday present', ''],
    decoys: ['Jan {year}', 'of {date}', 'cust no {customer}', '{street}', 'tel {phone}', 'GBP {amount}', 'acct {iban}'],
    instalments: ['part 1 of 2', 'balance'],
    stranger: 'Flat {number} deposit {year}',
    supplier: 'Your invoice {number}',
    otherCredits: ['VAT repayment {year}', 'Gross interest'],
    otherDebits: ['Rent unit {number}', 'Wages {date}', 'Account charges'],
  },
};

/** Shopify, Adyen, PayPal, a carrier and camt.053. Without prefix and zeros, order numbers look like postcodes. */
const nl = {
  currency: 'EUR',
  zone: { name: 'Europe/Amsterdam', short: 'CET', offset: HOUR, suffix: '+0100' },
  holidays: days('2025-12-25', '2025-12-26', '2026-01-01'),
  datePattern: 'DD-MM-YYYY',
  storefront: 'shopify',
  numbering: { prefix: 'TH-', width: 6, firstOfJanuary: 1985 },
  methods: { card: 66, paypal: 12, transfer: 18, cod: 4 },
  methodTitles: { card: 'Adyen', paypal: 'PayPal Express Checkout', transfer: 'Bankoverschrijving', cod: 'Rembours' },
  card: {
    processor: 'adyen',
    clues: { payment_reference: 70, description: 25, amount_time: 5 },
    fee: { points: 90, fixed: 11 },
    daysToPayout: 1,
    daysInTransit: 1,
    payer: 'Adyen N.V.',
  },
  bank: { format: 'camt', account: 'NL00XMPL0202600417' },
  endsEarly: 'bank',
  postcode: (luck) => `${luck.between(1900, 3600)} ${luck.pick(['AB', 'KL', 'TH', 'XZ'])}`,
  wording: {
    street: '{word}straat {house}',
    company: '{word} Advies B.V.',
    references: ['{ref}', 'Bestelling {ref}', 'bestelnr.{ref}', 'Kenmerk {ref}', 'betaling {ref} bedankt'],
    and: [' en ', ' + ', ', ', ' '],
    chatter: ['Thee', 'Webwinkel', 'Bedankt', 'zoals afgesproken', ''],
    decoys: [
      ...['januari {year}', 'd.d. {date}', 'klantnr {customer}', 'debiteur {customer}', '{postcode} {house}'],
      ...['{street} {postcode}', 'tel {phone}', 'EUR {amount}', 'van {iban}'],
    ],
    instalments: ['1e termijn', 'restant'],
    stranger: 'Contributie {year} lid {number}',
    supplier: 'Factuur {number}',
    otherCredits: ['Teruggaaf OB {year}', 'Creditrente'],
    otherDebits: ['Huur loods {number}', 'Salarissen {date}', 'Kosten betalingsverkeer'],
  },
};

/** Shopify, Shopify Payments, PayPal and BAI2. Order numbers run through the customers' ZIP codes. */
const us = {
  currency: 'USD',
  zone: { name: 'America/Los_Angeles', short: 'PST', offset: -8 * HOUR, suffix: '-0800' },
  holidays: days('2025-12-25', '2026-01-01', '2026-01-19', '2026-02-16'),
  datePattern: 'MM/DD/YYYY',
  storefront: 'shopify',
  numbering: { prefix: '#', width: 0, firstOfJanuary: 94000 },
  methods: { card: 64, paypal: 27, transfer: 9 },
  methodTitles: { card: 'Shopify Payments', paypal: 'PayPal Express Checkout', transfer: 'ACH or wire' },
  card: {
    processor: 'shopify_payments',
    clues: { order: 1 },
    fee: { points: 290, fixed: 30 },
    daysToPayout: 2,
    daysInTransit: 0,
    payer: 'Shopify',
  },
  bank: { format: 'bai2', account: '0094120260' },
  endsEarly: 'card',
  postcode: (luck) => String(luck.between(94000, 95600)),
  wording: {
    street: '{house} {word} Ave',
    company: '{word} Supply LLC',
    references: ['{ref}', 'ORDER {ref}', 'INV{ref}', 'RMR*IV*{ref}', 'Pmt for order no {ref}'],
    and: [' & ', ' AND ', ', ', ' '],
    chatter: ['Tea', 'Web order', 'Bill pay', 'Thanks', ''],
    decoys: ['FY{year}', '{date}', 'CUST ID {customer}', '{street} CA {postcode}', 'PH {phone}', 'USD {amount}'],
    instalments: ['1 of 2', 'final pmt'],
    stranger: 'HOA dues {year} lot {number}',
    supplier: 'Vendor inv {number}',
    otherCredits: ['State tax refund {year}', 'Interest earned'],
    otherDebits: ['Lease suite {number}', 'Payroll {date}', 'Analysis service charge'],
  },
};

export const PROFILES = { uk, nl, us };
