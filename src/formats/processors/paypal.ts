import { first, type KindRule, type Layout, money } from './layout.js';

// Columns and types are in English, German, French and Spanish, in that order.

const date = first('Date', 'Datum', 'Fecha');
const time = first('Time', 'Uhrzeit', 'Heure', 'Hora');
const zone = first('TimeZone', 'Zeitzone', 'Fuseau horaire', 'Zona horaria');
const type = first('Type', 'Typ', 'Tipo');
const description = first('Description', 'Beschreibung', 'Descripción');
const status = first('Status', 'État', 'Estado');
const currency = first('Currency', 'Währung', 'Devise', 'Divisa');
const gross = first('Gross', 'Brutto', 'Avant commission', 'Brut', 'Bruto');
const fee = first('Fee', 'Entgelt', 'Gebühr', 'Commission', 'Frais', 'Comisión', 'Tarifa');
const id = first('Transaction ID', 'Transaktionscode', 'Numéro de transaction', 'Id. de transacción');
const impact = first('Balance Impact', 'Auswirkung auf Guthaben', 'Impact sur le solde', 'Repercusiones en el saldo');
const reference = first(
  'Reference Txn ID',
  'Zugehöriger Transaktionscode',
  'Numéro de la transaction de référence',
  'Id. de referencia de trans.',
);
const invoice = first(
  ...['Invoice Number', 'Invoice ID', 'Rechnungsnummer', 'Numéro de facture', 'Id. de factura', 'Número de factura'],
  'Custom Number',
);

const anyOf = (...patterns: string[]): RegExp => new RegExp(patterns.join('|'));

const PAYMENT = anyOf(
  '(mobile )?express checkout payment( received| sent)?',
  '(website|general|subscription|mobile|donation|ebay auction|mass pay|recurring|virtual terminal) payment',
  '(direct credit card|third party auction|general buyer credit|tax collected by partner) payment',
  '(paypal here|qr code|crowdfunding) payment',
  'pre-?approved payment bill user payment',
  '(.* )?(payment|donation|echeck) (received|sent)',
  '(paypal )?express-zahlung|(website-|allgemeine |abonnement|abo|handy|spenden|ebay-auktions)zahlung',
  'zahlung im einzugsverfahren mit zahlungsrechnung|zahlung (erhalten|gesendet)',
  'paiement (standard|sur site marchand|reçu|envoyé|express checkout|par paypal option\\+|de don|mobile|d.abonnement)',
  'paiement préapprouvé.*',
  'pago (estándar|general|exprés|recibido|enviado|móvil|de suscripción|(con|de) pago exprés|(en|del) sitio web)',
);
const REFUND = anyOf('(payment )?refund', 'rückzahlung', 'remboursement( de paiement)?', 'reembolso( de(l)? pago)?');
const DISPUTE = anyOf(
  'chargeback( reversal| cancellation| settlement)?|payment reversal|reversal',
  'rückbuchung|zahlungsrückbuchung',
  'rétrofacturation|annulation de paiement',
  'contracargo|devolución de cargo',
);
const FEE = anyOf('.*fee( reversal| refund)?', '.*gebühr', 'frais .*', '(comisión|tarifa) .*');
const WITHDRAWAL = anyOf(
  'reversal of ach withdrawal.*|cancell?ed transfer',
  '(general|user initiated) withdrawal( - bank account)?|withdraw funds to (a )?bank account|auto-?sweep',
  'allgemeine abbuchung( . bankkonto)?|von nutzer eingeleitete abbuchung',
  'retrait .*|virement standard.*',
  'retirada .*',
);
const CONVERSION = anyOf(
  '.*currency conversion',
  '.*währungsumrechnung',
  'conversion de devise.*',
  'conversión de divisa.*',
);
const RELEASE = anyOf(
  '(payment|reserve|payment review) release|(reversal|cancellation) of .*hold.*',
  '.*freigabe.*',
  'déblocage .*|annulation de la suspension.*',
  'liberación .*',
);
const HOLD = anyOf('(.* )?hold( .*)?|pending balance payment', '.*einbehalt.*', '.*suspen(sion|du).*', 'retención .*');
const DEPOSIT = anyOf(
  '(bank|general (credit )?card) deposit.*|(funds added|add funds) from a bank account',
  'bankgutschrift auf paypal-konto|allgemeine gutschrift auf kreditkarte',
  'approvisionnement .*|virement bancaire sur le compte paypal',
  'depósito .*',
);
const AUTHORIZATION = anyOf(
  '(general |void of |re)?authori[sz]ation',
  '.*autorisierung',
  'autorisation.*',
  'autorización.*',
);
const MEMO = anyOf('order|invoice (received|sent|item)|request (received|sent)|shopping cart item', 'bestellung');

const IS_MEMO = ['memo', 'mémo', 'nota'];
const STANDING = anyOf(
  'completed|(partially )?refunded|cleared|reversed|held|on hold|',
  'abgeschlossen|(teilweise )?(zurückgezahlt|erstattet)',
  'terminé|(partiellement )?remboursé',
  'completado|(parcialmente )?reembolsado',
);

/** The sign gives the role: a payment out is the shop's own purchase, and a refund in is money returned to it. */
const kinds: KindRule[] = [
  { kind: 'capture', when: { type: PAYMENT, sign: ['+', ''] } },
  { kind: 'purchase', when: { type: PAYMENT } },
  { kind: 'refund', when: { type: REFUND, sign: ['-', ''] } },
  { kind: 'purchase_refund', when: { type: REFUND } },
  { kind: 'dispute', when: { type: DISPUTE, sign: ['-'] }, fields: { payment: reference } },
  { kind: 'dispute_reversal', when: { type: DISPUTE }, fields: { payment: reference } },
  { kind: 'fee', when: { type: FEE } },
  { kind: 'payout', when: { type: WITHDRAWAL, sign: ['-'] } },
  { kind: 'payout_reversal', when: { type: WITHDRAWAL }, fields: { undoes: reference } },
  { kind: 'conversion', when: { type: CONVERSION } },
  { kind: 'release', when: { type: RELEASE } },
  { kind: 'hold', when: { type: HOLD } },
  { kind: 'deposit', when: { type: DEPOSIT } },
  { kind: 'authorization', when: { type: AUTHORIZATION }, fields: { gross: null } },
  { kind: 'memo', when: { type: MEMO }, fields: { gross: null } },
  { kind: 'memo', when: { impact: IS_MEMO } },
];

const SALES = ['capture', 'refund', 'purchase', 'purchase_refund'];

const activity: Layout = {
  report: 'paypal-activity',
  title: 'a PayPal activity download',
  processor: 'paypal',
  precedence: 0,
  needs: [date, time, zone, type, status, currency, gross, fee, id],
  remedy:
    "Add it to the fields of the activity download, in a business account. A personal account's download has no " +
    'ids, and cannot be reconciled.',
  orderKeys: ['KEY'],
  orderRemedy: 'add the field "Invoice Number" to the download',
  noAmount: '...',
  groupedColumn: gross,
  cells: { type, status, impact },
  fields: {
    id,
    order: invoice,
    parent: reference,
    amount: [money(gross, currency)],
    postedAt: { join: [date, time, zone] },
    gross: [money(gross, currency)],
    fee: [{ minus: [fee], currency }],
  },
  kinds,
  states: [
    { state: 'denied', when: { status: ['denied', 'abgelehnt', 'refusé', 'denegado', 'rechazado'] } },
    { state: 'canceled', when: { status: /cancell?ed|expired|voided|storniert|annulé|cancelado/ } },
    { state: 'failed', when: { status: ['failed', 'returned', 'fehlgeschlagen'] } },
    // A withdrawal has left the balance even while it is pending.
    {
      state: 'pending',
      when: { kind: SALES, status: /pending|unclaimed|uncleared|ausstehend|offen|en attente|pendiente/ },
    },
    { state: 'memo', when: { impact: IS_MEMO } },
    { state: null, when: { status: STANDING } },
    { state: 'unknown', when: { kind: ['capture', 'refund'] } },
  ],
};

const statement: Layout = {
  ...activity,
  report: 'paypal-statement',
  title: 'a PayPal monthly statement',
  precedence: 1,
  needs: [date, time, zone, description, currency, gross, fee, id],
  remedy: 'Download the statement again as CSV, and leave its columns as they are.',
  cells: { ...activity.cells, type: description },
};

export const PAYPAL = [activity, statement];
