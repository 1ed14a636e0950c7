import { anyOf, first, type Layout, money } from '../layouts/layout.js';
import { orderRules, totalCell } from '../layouts/shop-orders.js';
import type { SourceDefinition } from '../layouts/source.js';

// WooCommerce exports its orders through plugins, each with headings of its own. Case and underscores do not matter, so
// "Order Date" is also order_date.

/** Gateways are told the number, which differs from the id in shops that number their orders in sequence. */
const number = first('order_number_formatted', 'Order Number', 'Order ID');
const status = first('Order Status', 'Status');
const total = first('Order Total Amount', 'Order Total');
const currency = first('Currency', 'Order Currency');
const refunded = first('Order Refund Amount', 'Refunded Total', 'Refund Total');

const fullName = (given: string, family: string) => ({ join: [given, family] });

/** A status as its key, with or without `wc-`, or as its label in English, German, French, Spanish, Italian or Dutch. */
const statusOf = (...patterns: string[]): RegExp => new RegExp(`(wc-)?(${anyOf(...patterns).source})`);

const CANCELLED = statusOf('cancell?ed', 'storniert|abgebrochen', 'annulée?', 'cancelado', 'annullato', 'geannuleerd');
const ABANDONED = statusOf(
  'failed|(checkout-|auto-)?draft|trash',
  'fehlgeschlagen|entwurf',
  'échouée?|brouillon',
  'fallido|borrador',
  'fallito|bozza',
  'mislukt|concept',
);
const REFUNDED = statusOf(
  'refunded',
  '(rück|zurück)?erstattet',
  'remboursée?',
  'reembolsado',
  'rimborsato',
  'terugbetaald',
);
const AWAITS_PAYMENT = statusOf(
  'pending( payment)?|on[- ]hold',
  'zahlung ausstehend|in wartestellung',
  'attente paiement|en attente.*',
  'pendiente de pago|en espera',
  'in attesa di pagamento|in sospeso',
  'in afwachting.*|wachtend op betaling|in de wacht',
);
const IN_PROGRESS = statusOf(
  'processing',
  'in bearbeitung',
  'en cours',
  'procesando',
  'in lavorazione',
  'in behandeling',
);
const ON_DELIVERY = /cod|.*(on delivery|nachnahme|la livraison|reembolso|contrassegno|rembours).*/;

const rules = orderRules({
  id: number,
  postedAt: 'Order Date',
  total: money(total, currency),
  refunded: money(refunded, currency),
  laterTimes: ['Paid Date', 'Completed Date', 'Modification Date'],
  isCancelled: [{ type: CANCELLED }],
  isAbandoned: [{ type: ABANDONED }],
  fields: {
    paymentNames: ['Transaction ID'],
    tax: [money(first('Order Total Tax Amount', 'Tax Total', 'Total Tax'), currency)],
    paidAt: 'Paid Date',
    payerEmail: first('Email (Billing)', 'Billing Email', 'Billing Email Address', 'Customer Email'),
    payerName: first(
      'Full Name (Billing)',
      fullName('First Name (Billing)', 'Last Name (Billing)'),
      fullName('Billing First Name', 'Billing Last Name'),
    ),
    paymentMethod: first('Payment Method Title', 'Payment Method'),
  },
});

const orders: Layout = {
  report: 'woocommerce-orders',
  title: "WooCommerce's orders export",
  processor: 'woocommerce',
  precedence: 0,
  needs: [number, status, 'Order Date', total],
  knownBy: total,
  optionalCurrency: currency,
  remedy: "Add it to the fields in the export plugin's settings, and export the orders again.",
  namesOwnOrders: true,
  cells: {
    type: status,
    gateway: first('Payment Method', 'Payment Method Title'),
    ...totalCell(money(total, currency)),
  },
  // An order that is paid on delivery is in progress from the start, and counts as paid once it is completed.
  awaitsPayment: [{ type: AWAITS_PAYMENT }, { type: IN_PROGRESS, gateway: ON_DELIVERY }],
  ...rules,
  kinds: [
    // A plugin can list each refund as an order with a negative total. The order that it belongs to states it too.
    { kind: 'memo', when: { sign: ['-'] } },
    {
      kind: 'order',
      when: { type: REFUNDED, total: /.+/ },
      // Without a figure, the status says that it was all.
      fields: { statedRefunds: [money(refunded, currency), money(total, currency)] },
    },
    ...rules.kinds,
  ],
};

export const WOOCOMMERCE: SourceDefinition = { processor: 'woocommerce', name: 'WooCommerce', layouts: [orders] };
