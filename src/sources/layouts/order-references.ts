import { type Sql, sql } from '../../core/sql.js';
import { matches } from '../../files/read/values/spelling.js';

const ORDER_WORDS = [
  'order|invoice|inv|receipt|sale|booking|web|shop|webshop|store|online|ref|no|nr|num|n°|nº|№',
  'bestellung|bestellnr|auftrag|rechnung|beleg|commande|facture|pedido|factura|fatura|ordine|fattura',
  'bestelling|factuur|ordre|faktura|tilaus|zamówienie|objednávka|sipariş|заказ|замовлення|счёт|счет',
  'παραγγελία|注文|订单|訂單|주문|طلب|הזמנה',
].join('|');

const LABELS = `(?:(?i:${ORDER_WORDS})[.:]? )*`;
/** A series, such as `RE`, `Re.` or `ACME-DE`. It is too short for most names. */
const SERIES = String.raw`(?:\p{Lu}{1,4}(?:-\p{Lu}{1,2})?|\pL{1,2})[.:-]?`;
const NUMBER = String.raw`[^ @]*\pN[^ @]*`;
const SPACED_ORDER_NUMBER = `${LABELS}(?:${SERIES} )?${LABELS}(?:[/-] )?${NUMBER}(?: (?:[/-] )?${NUMBER}){0,2}(?: [A-Z]{1,2})?`;

/**
 * A free field may hold a customer's name or address in place of an order, and that must reach no table. So text with
 * a space is kept only if it is shaped like an order number, as `RE 2026/002` and `Order 1001` are.
 */
export const withoutPersonalText = (text: Sql): Sql => sql`
  CASE WHEN contains(${text}, ' ') THEN if(${matches(text, SPACED_ORDER_NUMBER)}, ${text}, NULL)
    WHEN NOT contains(${text}, '@') THEN ${text} END`;
