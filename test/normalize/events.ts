export const item = (line_id = 'L1', fields = {}) => ({
  line_id,
  sku: 'MUG',
  quantity: 2,
  unit_price_minor: 1200,
  ...fields,
});

export const order = (order_id: string, fields = {}) => ({
  schema_version: 1,
  order_id,
  customer_id: 'C-1',
  currency: 'USD',
  items: [item()],
  ...fields,
});

export const line = (order_id: string, fields = {}) => `${JSON.stringify(order(order_id, fields))}\n`;

export const MIB = 1024 * 1024;

/** Records of about 1 KiB. Line 1 of each hundred is invalid, and line 2 repeats the id of all the other line 2s. */
export function manyEvents(records: number) {
  const event = (index: number) => {
    const id = index % 100 === 1 ? 'REPEATED' : `O-${index}`;
    return line(id, { currency: index % 100 === 0 ? 'EUR' : 'GBP', note: `${index} `.repeat(150) });
  };
  return Array.from({ length: records }, (_, index) => event(index)).join('');
}
