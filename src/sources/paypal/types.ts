import { anyOf } from '../layouts/layout.js';

// What PayPal calls each kind of row, in lower case: in English, German, French and Spanish, in that order.

export const PAYMENT = anyOf(
  '(mobile )?express checkout payment( received| sent)?',
  '(website|general|subscription|mobile|donation|ebay auction|mass pay|recurring|virtual terminal) payment',
  '(direct credit card|third party auction|general buyer credit|postage|gift certificate) payment',
  '(paypal here|qr code|crowdfunding|cryptocurrency) payment',
  'virtual terminal transaction|website payments pro api solution',
  'pre-?approved payment bill user payment',
  '(.* )?(payment|donation|echeck) (received|sent)',
  '(paypal )?express-zahlung|(website-|allgemeine |abonnement|abo|handy|spenden|ebay-auktions|sammel|massen)zahlung',
  'zahlung im einzugsverfahren mit zahlungsrechnung|zahlung (erhalten|gesendet)',
  'paiement (standard|sur site marchand|reçu|envoyé|express checkout|par paypal option\\+|de don|mobile|d.abonnement)',
  'paiement préapprouvé.*',
  'pago (estándar|general|exprés|recibido|enviado|móvil|de suscripción|(con|de) pago exprés|(en|del) sitio web)',
);
export const REFUND = anyOf(
  '(payment )?refund|non.reference credit payment',
  'rückzahlung',
  'remboursement( de paiement)?',
  'reembolso( de(l)? pago)?',
);
/** Money that is taken while a case is undecided, or given back. */
export const DISPUTE = anyOf(
  'chargeback( reversal| cancellation)?|reimbursement of chargeback|.*hold .*for dispute.*',
  'rückbuchung|.*einbehalt.*(konflikt|streitfall).*',
  'rétrofacturation|.*suspension.*litige.*',
  'contracargo|devolución de cargo|.*retención.*(disputa|controversia).*',
);
/** Money that is taken because a case was decided. */
export const LOST_DISPUTE = anyOf(
  'chargeback (settlement|re-?presentment rejection)|(payment |general |instant payment review .ipr. )?reversal',
  'zahlungsrückbuchung',
  'annulation de paiement',
);
export const FEE = anyOf('.*fee( reversal| refund)?', '.*gebühr', 'frais .*', '(comisión|tarifa) .*');
export const WITHDRAWAL = anyOf(
  'reversal of ach withdrawal.*|cancell?ed transfer',
  '(general|user initiated) withdrawal( - bank account)?|withdraw funds to (a )?bank account|auto-?sweep',
  'allgemeine abbuchung( . bankkonto)?|von nutzer eingeleitete abbuchung|rückbuchung von ach-abbuchung',
  'retrait .*|virement standard.*',
  'retirada .*',
);
export const CONVERSION = anyOf(
  '.*currency conversion',
  '.*währungsumrechnung',
  'conversion de devise.*',
  'conversión de divisa.*',
);
export const RELEASE = anyOf(
  '(payment|reserve|payment review|tax) release|funds available|(reversal|cancellation) of .*hold.*',
  '.*freigabe.*|(rückbuchung|stornierung) .*einbehalt.*',
  'déblocage .*|annulation de la suspension.*',
  'liberación .*',
);
export const HOLD = anyOf(
  '(.* )?hold( .*)?|pending balance payment|payment review|funds not yet available',
  '.*einbehalt.*',
  '.*suspen(sion|du).*',
  'retención .*',
);
export const DEPOSIT = anyOf(
  '(bank|general (credit )?card) deposit.*|(funds added|(echeck )?add funds) from a bank account|reversal of ach deposit',
  '(credit card deposit|ach funding) for .*|(paypal )?buyer credit payment funding|bml credit.*',
  'bankgutschrift auf paypal-konto|allgemeine gutschrift( auf kreditkarte)?|rückbuchung von ach-gutschrift',
  '(ach-)?überweisung als zahlungsquelle.*|zahlung per paypal-käuferkredit',
  'approvisionnement .*|virement bancaire sur le compte paypal',
  'depósito .*',
);
export const AUTHORIZATION = anyOf(
  '(general |void of |re)?authori[sz]ation|void',
  '.*autorisierung',
  'autorisation.*',
  'autorización.*',
);
export const MEMO = anyOf(
  'order|invoice (received|sent|item)|request (received|sent)|shopping cart item',
  'bestellung',
);
export const CARD_PURCHASE = anyOf('.*debit card (transaction|withdrawal.*|cash advance)', 'bill pay transaction');
export const TRANSFER = anyOf(
  '.*intra-?account transfer|settlement consolidation|funds (payable|receivable)',
  'general ((credit )?card withdrawal|withdrawal to non-bank .*)|(bml|buyer credit payment) withdrawal.*',
  'funds (collected for disbursement|disbursed)|msb redemption',
  'allgemeine abbuchung von kreditkarte',
);
export const ADJUSTMENT = anyOf(
  '.*(adjustment|correction|bonus|incentive|dividend|rebate|cash ?back).*',
  'tax collected by partner',
);
