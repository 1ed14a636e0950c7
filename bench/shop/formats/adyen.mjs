import { dateAndTime } from '../calendar.mjs';
import { csv, major } from './text.mjs';

const HEADER =
  'Company Account,Merchant Account,Psp Reference,Merchant Reference,Payment Method,Creation Date,TimeZone,Type,' +
  'Modification Reference,Gross Currency,Gross Debit (GC),Gross Credit (GC),Exchange Rate,Net Currency,' +
  'Net Debit (NC),Net Credit (NC),Commission (NC),Markup (NC),Scheme Fees (NC),Interchange (NC),Batch Number';
const ACCOUNT = 'TheehuisECOM';
const TYPES = {
  charge: 'Settled',
  refund: 'Refunded',
  refund_failure: 'RefundedReversed',
  dispute: 'Chargeback',
  dispute_reversal: 'ChargebackReversed',
  fee: 'Fee',
  payout: 'MerchantPayout',
};

/** Adyen drops a decimal's last zeros. */
const short = (minor) => major(minor).replace(/\.?0{1,2}$/, '');
const debit = (minor) => (minor < 0 ? short(-minor) : '');
const credit = (minor) => (minor > 0 ? short(minor) : '');

/** A payment link has a reference that the shop's export does not hold. */
function merchantReference({ id, order, clue, quoted }) {
  if (clue === 'payment_reference') return order.paymentReference;
  return quoted || `PL${id.slice(4)}`;
}

function modificationReference({ kind, id, batch, undoes }) {
  if (kind === 'payout') return `${id} batch ${batch.number}, ${ACCOUNT}`;
  return kind === 'fee' ? 'Transaction Fees' : (undoes?.id ?? id);
}

function rowOf(row, { currency, zone }) {
  const { kind, at, gross, fee, batch } = row;
  const payment = kind === 'charge' ? row : row.charge;
  return {
    'Company Account': 'Theehuis',
    'Merchant Account': ACCOUNT,
    'Psp Reference': payment?.id,
    'Merchant Reference': payment && merchantReference(payment),
    'Payment Method': payment && 'mc',
    'Creation Date': dateAndTime(at),
    TimeZone: zone.short,
    Type: TYPES[kind],
    'Modification Reference': modificationReference(row),
    'Gross Currency': payment && currency,
    'Gross Debit (GC)': payment && debit(gross),
    'Gross Credit (GC)': payment && credit(gross),
    'Exchange Rate': payment && 1,
    'Net Currency': currency,
    'Net Debit (NC)': debit(gross - fee),
    'Net Credit (NC)': credit(gross - fee),
    'Commission (NC)': credit(fee),
    'Batch Number': batch.number,
  };
}

export function adyenSettlement(rows, profile) {
  const listed = rows.map((row) => rowOf(row, profile));
  return csv(HEADER, listed);
}
