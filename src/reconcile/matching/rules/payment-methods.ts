// Whether a payment can be the one that the customer chose at the checkout.
import {
  BY_CARD,
  BY_TRANSFER,
  GATEWAYS,
  KEPT_BY_THE_SHOP,
  NO_TRANSFER,
  ON_DELIVERY,
} from '../../../sources/payment-methods.js';
import { BANK, type Order, type Payment, type ShopRecord } from './model.js';

/** `unknown` where the shop does not say, or says it in words that could mean this payment or another. */
export type MethodFit = 'same' | 'unknown' | 'other';

/** An order that was paid in several ways lists them, as in "gift_card + Stripe". */
const waysOf = (method: string): string[] =>
  method.split(/ \+ |, /).filter((way) => ON_DELIVERY.test(way) || !KEPT_BY_THE_SHOP.test(way));

export function methodFit({ gateway }: Payment, { method, processor }: Order): MethodFit {
  if (!method || !gateway) return 'unknown';
  if (processor === gateway || (gateway !== BANK && method.includes(gateway))) return 'same';
  const ways = waysOf(method);
  const names = (pattern: RegExp): boolean => ways.some((way) => pattern.test(way));
  if (processor !== null) return 'other';
  if (gateway === BANK) {
    if (names(BY_CARD) || names(ON_DELIVERY)) return 'other';
    return names(BY_TRANSFER) ? 'same' : 'unknown';
  }
  const isElsewhere = !names(BY_CARD) && (names(BY_TRANSFER) || names(ON_DELIVERY));
  return isElsewhere && GATEWAYS.includes(gateway) ? 'other' : 'unknown';
}

/** Whether the shop's record and the payment can be the same money. */
export const canBeRecordOf = (gateway: string | null, record: ShopRecord): boolean =>
  gateway === BANK ? !NO_TRANSFER.test(record.gateway) : record.gateway === gateway;
