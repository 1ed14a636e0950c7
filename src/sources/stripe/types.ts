import { anyOf, first, type KindRule, type Overrides } from '../layouts/layout.js';

// What Stripe's reports and the exports of its dashboard have in common.

export const CHARGE_ID = /(ch|py)_.*/;
export const REFUND_ID = /(re|pyr)_.*/;
export const DISPUTE_ID = /(dp|du)_.*/;
export const QUOTED_CHARGE = /\b(ch|py)_\w+/;
const RESERVES = /.*reserve.*|payout_minimum_balance_.*|unreconciled_customer_funds|transferred_to_balance.*/;
const TRANSFERS =
  /((inbound_|outbound_|recipient_)?transfer|topup|platform_earning|application_fee|connect|advance|financing|issuing)(_.*)?/;
const ADJUSTMENTS = anyOf(
  '(other_)?adjustment|contribution|fee_credit_funding|payment_unreconciled|tax_fund|revenue_share',
  '(anticipation|climate|obligation|stripe_balance)_.*',
);

/** A dispute and its reversal share a source, so only sales and payouts go by theirs. */
export const bySource = (source: string, transaction: string): Overrides => ({ id: first(source, transaction) });

/** A card is validated with a charge of nothing, which may still cost a fee. */
export const validation = (...types: string[]): KindRule => ({
  kind: 'authorization',
  when: { type: types, sign: ['0'] },
});

export const OTHER_KINDS: KindRule[] = [
  { kind: 'reserve', when: { type: RESERVES } },
  { kind: 'transfer', when: { type: TRANSFERS } },
  { kind: 'conversion', when: { type: /currency_conversion.*/ } },
  { kind: 'adjustment', when: { type: ADJUSTMENTS } },
];
