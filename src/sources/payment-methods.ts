// How shops name the ways to pay. The patterns are for text in lower case, and both JavaScript and DuckDB read them.
import { BUILT_IN_SOURCES } from './built-in.js';

export const BY_TRANSFER =
  /bank|bacs|transfer|wire|\bach\b|\beft\b|sepa|invoice|manual|berweisung|vorkasse|rechnung|overschrijving|overboeking|factuur|virement|bonifico|przelew|faktura/;
export const ON_DELIVERY =
  /on.delivery|\bcod\b|nachnahme|rembours|reembolso|contrassegno|la livraison|pobrani|dob.rk|utánvét|postförskott/;
/** The shop's record is all that there is of such money. */
export const KEPT_BY_THE_SHOP = /gift|voucher|credit.note|store.credit|gutschein|cadeau|^cash$|barzahlung|contant/;
export const BY_CARD = /card|karte|carte|tarjeta|carta|cartão|kaart|visa|ideal|klarna|sofort|apple.pay|google.pay/;

/** The processors that take cards and wallets. Any other is a user's own, such as a carrier. */
export const GATEWAYS = BUILT_IN_SOURCES.flatMap(({ processor, asGateway }) => (asGateway ? processor : []));

/** What a shop's record of a transfer is not: one of a gateway, of a gift card or of cash. */
export const NO_TRANSFER = new RegExp([...GATEWAYS, KEPT_BY_THE_SHOP.source, ON_DELIVERY.source].join('|'));
