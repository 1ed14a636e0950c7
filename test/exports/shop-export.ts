/** An order in Shopify's export. Days are in 2026, written `01-05`, and amounts are in euros. */
export interface ShopOrder {
  order: number;
  id?: string;
  day?: string;
  status?: string;
  total?: number;
  refunds?: number;
  outstanding?: number;
  cancelled?: string;
  fulfilled?: string;
  method?: string;
  payments?: string;
}

const HEADER =
  'Name,Id,Created at,Financial Status,Currency,Total,Refunded Amount,Outstanding Balance,Cancelled at,Fulfilled at,' +
  'Payment Method,Payment ID';

const time = (day?: string) => (day ? `2026-${day} 10:00:00 +0000` : '');

function rowOf({ order, id = `50${order}`, day = '01-05', status = 'paid', ...rest }: ShopOrder) {
  const { total = 100, refunds = 0, outstanding = 0, cancelled, fulfilled, method = 'Stripe', payments = '' } = rest;
  const money = ['EUR', total, refunds, outstanding];
  return [`#${order}`, id, time(day), status, ...money, time(cancelled), time(fulfilled), method, payments].join(',');
}

export const shopExport = (...orders: ShopOrder[]) => `${[HEADER, ...orders.map(rowOf)].join('\n')}\n`;
