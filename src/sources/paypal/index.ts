import { anyOf, first, type KindRule, type Layout, money, negated } from '../layouts/layout.js';
import type { SourceDefinition } from '../layouts/source.js';
import * as types from './types.js';

// Columns and statuses are in English, German, French and Spanish, in that order.

const date = first('Date', 'Datum', 'Fecha');
const time = first('Time', 'Uhrzeit', 'Heure', 'Hora');
const zone = first('TimeZone', 'Zeitzone', 'Fuseau horaire', 'Zona horaria');
const type = first('Type', 'Typ', 'Tipo');
const description = first('Description', 'Beschreibung', 'Descripción');
const status = first('Status', 'État', 'Estado');
const currency = first('Currency', 'Währung', 'Devise', 'Divisa');
const gross = first('Gross', 'Brutto', 'Avant commission', 'Brut', 'Bruto');
const fee = first('Fee', 'Entgelt', 'Gebühr', 'Commission', 'Frais', 'Comisión', 'Tarifa');
const balance = first('Balance', 'Guthaben', 'Solde', 'Saldo');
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

const payerEmail = first(
  ...['From Email Address', 'Absender E-Mail-Adresse'],
  ...["De l'adresse email", "Adresse email de l'expéditeur", 'Correo electrónico del remitente'],
);
const texts = [
  first('Item Title', 'Artikelbezeichnung', "Titre de l'objet", 'Nombre del artículo'),
  first('Subject', 'Betreff', 'Objet', 'Asunto'),
  first('Note', 'Hinweis', 'Remarque', 'Nota'),
  first('Custom Number', 'Zollnummer', 'Numéro de client', 'Número personalizado'),
];

const IS_MEMO = ['memo', 'mémo', 'nota'];
const STANDING = anyOf(
  'completed.*|funds (not yet )?available|(partially )?refunded|cleared|reversed|held|on hold|',
  'abgeschlossen|(teilweise )?(zurückgezahlt|erstattet)',
  'terminé|(partiellement )?remboursé',
  'completado|(parcialmente )?reembolsado',
);

const PENDING = anyOf(
  'pending.*|processing|initiated|unpaid|to be paid|waiting for approval|unclaimed|uncleared',
  'ausstehend|offen',
  'en attente',
  'pendiente',
);

/** The sign gives the role: a payment out is the shop's own purchase, and a refund in is money returned to it. */
const kinds: KindRule[] = [
  // An update repeats a payment under another id, and only the balance impact tells which of the two is the money.
  { kind: 'unknown', when: { type: /update to .* received/, impact: [''] } },
  { kind: 'capture', when: { type: types.PAYMENT, sign: ['+', ''] } },
  { kind: 'purchase', when: { type: types.PAYMENT } },
  { kind: 'refund', when: { type: types.REFUND, sign: ['-', ''] } },
  { kind: 'purchase_refund', when: { type: types.REFUND } },
  { kind: 'dispute', when: { type: types.DISPUTE, sign: ['-'] }, fields: { payment: reference } },
  {
    kind: 'dispute',
    when: { type: types.LOST_DISPUTE, sign: ['-'] },
    fields: { payment: reference, disputeStatus: { value: 'lost' } },
  },
  {
    kind: 'dispute_reversal',
    when: { type: anyOf(types.DISPUTE.source, types.LOST_DISPUTE.source) },
    fields: { payment: reference },
  },
  { kind: 'fee', when: { type: types.FEE } },
  { kind: 'payout', when: { type: types.WITHDRAWAL, sign: ['-'] } },
  { kind: 'payout_reversal', when: { type: types.WITHDRAWAL }, fields: { undoes: reference } },
  { kind: 'conversion', when: { type: types.CONVERSION } },
  { kind: 'release', when: { type: types.RELEASE } },
  { kind: 'hold', when: { type: types.HOLD } },
  { kind: 'deposit', when: { type: types.DEPOSIT } },
  { kind: 'purchase', when: { type: types.CARD_PURCHASE } },
  { kind: 'transfer', when: { type: types.TRANSFER } },
  { kind: 'adjustment', when: { type: types.ADJUSTMENT } },
  { kind: 'authorization', when: { type: types.AUTHORIZATION }, fields: { gross: null } },
  { kind: 'memo', when: { type: types.MEMO }, fields: { gross: null } },
  { kind: 'memo', when: { impact: IS_MEMO } },
];

const SALES = ['capture', 'refund', 'purchase', 'purchase_refund'];

export const ACTIVITY: Layout = {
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
    payerEmail,
    payerName: first('Name', 'Nom', 'Nombre'),
    texts,
    gross: [money(gross, currency)],
    fee: [negated(fee, currency)],
    balance: [money(balance, currency)],
  },
  kinds,
  states: [
    {
      state: 'denied',
      when: { status: ['denied', 'declined', 'refused', 'abgelehnt', 'refusé', 'denegado', 'rechazado'] },
    },
    { state: 'canceled', when: { status: /cancell?ed|expired|voided|storniert|annulé|cancelado/ } },
    { state: 'failed', when: { status: ['failed', 'returned', 'fehlgeschlagen'] } },
    // A withdrawal has left the balance even while it is pending.
    { state: 'pending', when: { kind: SALES, status: PENDING } },
    { state: 'memo', when: { impact: IS_MEMO } },
    { state: null, when: { status: STANDING } },
    { state: 'unknown', when: { kind: ['capture', 'refund'] } },
  ],
};

const statement: Layout = {
  ...ACTIVITY,
  report: 'paypal-statement',
  title: 'a PayPal monthly statement',
  precedence: 1,
  needs: [date, time, zone, description, currency, gross, fee, id],
  remedy: 'Download the statement again as CSV, and leave its columns as they are.',
  cells: { ...ACTIVITY.cells, type: description },
};

export const PAYPAL: SourceDefinition = {
  processor: 'paypal',
  name: 'PayPal',
  asGateway: /.*paypal.*|ppcp-.*/,
  asSender: /pay ?pal|ppwdl?/,
  layouts: [ACTIVITY, statement],
};
