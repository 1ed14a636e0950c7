import type { ColumnRef } from '../../files/mapping/mapping.js';
import { first, type KindRule, type Layout, type Money, money, negated, type Overrides } from '../layouts/layout.js';
import type { SourceDefinition } from '../layouts/source.js';

const common = {
  processor: 'adyen',
  isJournal: true,
  orderKeys: ['KEY', 'Metadata.KEY'],
  orderRemedy: 'add the column "Merchant Reference" to the report',
};

const shopper = {
  payerEmail: 'Shopper Email',
  payerName: 'Shopper Name',
  texts: ['Merchant Reference', 'Merchant Order Reference', 'Modification Merchant Reference'],
};

const inZone = (time: string, zone = 'TimeZone'): ColumnRef => ({ join: [time, zone] });

const feesIn = (unit: string, currency: string): Money => ({
  currency,
  plus: ['Commission', 'Markup', 'Scheme Fees', 'Interchange'].map((fee) => `${fee} (${unit})`),
});

/** A first chargeback can still be defended, and a second is final. */
const disputes = (taken: Overrides = {}, returned: Overrides = {}): KindRule[] => [
  { kind: 'dispute', when: { type: ['chargeback'] }, fields: taken },
  { kind: 'dispute', when: { type: ['secondchargeback'] }, fields: { ...taken, disputeStatus: { value: 'lost' } } },
  { kind: 'dispute_reversal', when: { type: ['chargebackreversed'] }, fields: returned },
];

const CAPTURE_REVERSALS = ['capturefailed', 'settledreversed'];
const REFUND_REVERSALS = ['refundfailed', 'refundedreversed', 'refundnotcleared'];
const FEES = ['fee', 'misccosts', 'invoicededuction', 'paymentcost', 'settlecost', 'authorisationschemefee'];
const TRANSFERS = /balancetransfer|internalcompanypayout|matchedstatement|(merchantpayin|paidout)(reversed)?/;

const modification = first('Modification Reference', 'Psp Reference');
const net: Money = { currency: 'Net Currency', plus: ['Net Credit (NC)'], minus: ['Net Debit (NC)'] };

const settlement: Layout = {
  ...common,
  report: 'adyen-settlement',
  title: 'an Adyen settlement details report',
  precedence: 0,
  needs: [
    ...['Psp Reference', 'Type', 'Modification Reference', 'Creation Date', 'TimeZone'],
    ...['Gross Currency', 'Gross Debit (GC)', 'Gross Credit (GC)', 'Net Currency', 'Net Debit (NC)', 'Net Credit (NC)'],
  ],
  remedy: "Add it in the report's column settings in Adyen, and download the report again.",
  referencePattern: /TX\d+XT|batch \d+/,
  cells: { type: 'Type' },
  fields: {
    // Each merchant account numbers its batches from 1, and is charged the same fees at the same time.
    idStem: ['Type', 'Merchant Account', 'Batch Number', 'Psp Reference'],
    order: 'Merchant Reference',
    parent: 'Psp Reference',
    payment: 'Psp Reference',
    amount: [{ currency: 'Gross Currency', plus: ['Gross Credit (GC)'], minus: ['Gross Debit (GC)'] }, net],
    postedAt: inZone('Creation Date'),
    receivedAt: first(inZone('Booking Date', 'Booking Date TimeZone'), inZone('Booking Date'), inZone('Creation Date')),
    stateAt: inZone('Creation Date'),
    ...shopper,
    account: 'Merchant Account',
    batch: 'Batch Number',
    fee: [feesIn('NC', 'Net Currency'), money('Payment Fees (NC)', 'Net Currency')],
    net: [net],
  },
  kinds: [
    { kind: 'capture', when: { type: ['settled'] }, fields: { id: modification } },
    { kind: 'refund', when: { type: ['refunded'] }, fields: { id: 'Modification Reference' } },
    { kind: 'capture_reversal', when: { type: CAPTURE_REVERSALS }, fields: { undoes: modification } },
    { kind: 'refund_reversal', when: { type: REFUND_REVERSALS }, fields: { undoes: modification } },
    { kind: 'fee', when: { type: FEES } },
    ...disputes(),
    { kind: 'payout', when: { type: ['merchantpayout'] }, fields: { reference: 'Modification Reference' } },
    { kind: 'payout_reversal', when: { type: ['bankinstructionreturned'] } },
    { kind: 'transfer', when: { type: TRANSFERS } },
    { kind: 'reserve', when: { type: ['depositcorrection', 'reserveadjustment'] } },
    { kind: 'adjustment', when: { type: ['manualcorrected', 'epapaid'] } },
    { kind: 'memo', when: { type: /.*externally.*/ } },
  ],
};

const payable = { net: [money('Payable (SC)', 'Settlement Currency')] };
// Main Amount has no sign and includes the fees. Without Captured, it is Payable that says what a row took back.
const undoing = { ...payable, amount: [money('Captured (PC)', 'Payment Currency')] };
const chargedBack = (main: Money): Overrides => ({ amount: null, net: [...payable.net, main] });
const booked = first('Modification Psp Reference', 'Psp Reference');
const processingFee = [negated('Processing Fee (FC)', 'Processing Fee Currency')];
const mainAmount = { amount: [money('Main Amount', 'Main Currency')] };

const accounting: Layout = {
  ...common,
  report: 'adyen-accounting',
  title: 'an Adyen payment accounting report',
  precedence: 1,
  needs: [
    ...['Psp Reference', 'Record Type', 'Modification Psp Reference', 'Booking Date', 'TimeZone'],
    ...['Payment Currency', 'Captured (PC)'],
  ],
  remedy: settlement.remedy,
  isUnbatched: true,
  cells: { type: 'Record Type' },
  fields: {
    idStem: ['Record Type', 'Psp Reference'],
    order: 'Merchant Reference',
    parent: 'Psp Reference',
    payment: 'Psp Reference',
    amount: [money('Captured (PC)', 'Payment Currency'), ...mainAmount.amount],
    buyerCurrency: 'Payment Currency',
    postedAt: inZone('Booking Date'),
    stateAt: inZone('Booking Date'),
    ...shopper,
    account: 'Merchant Account',
    fee: [feesIn('SC', 'Settlement Currency')],
  },
  kinds: [
    { kind: 'capture', when: { type: ['sentforsettle'] }, fields: { ...payable, id: booked } },
    { kind: 'refund', when: { type: ['sentforrefund'] }, fields: { ...undoing, id: 'Modification Psp Reference' } },
    { kind: 'capture_reversal', when: { type: CAPTURE_REVERSALS }, fields: { ...undoing, undoes: booked } },
    { kind: 'refund_reversal', when: { type: REFUND_REVERSALS }, fields: { ...undoing, undoes: booked } },
    ...disputes(
      chargedBack(negated('Main Amount', 'Main Currency')),
      chargedBack(money('Main Amount', 'Main Currency')),
    ),
    { kind: 'attempt', when: { type: ['received', 'refused', 'error', 'retried'] }, fields: mainAmount },
    { kind: 'authorization', when: { type: /(refund)?authorised(pending)?|cancelled|expired/ }, fields: mainAmount },
    { kind: 'later_stage', when: { type: /(settled|refunded)(bulk)?/ } },
    { kind: 'memo', when: { type: /.*externally.*/ } },
  ],
  also: [
    {
      kind: 'fee',
      suffix: ':fee',
      when: {},
      fields: { amount: processingFee, net: processingFee, fee: null },
    },
  ],
};

export const ADYEN: SourceDefinition = {
  processor: 'adyen',
  name: 'Adyen',
  asGateway: /.*adyen.*/,
  asSender: /adyen/,
  layouts: [settlement, accounting],
};
