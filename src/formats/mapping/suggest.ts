import { nameKey } from '../read/columns.js';
import type { Table, TableColumn } from '../read/model.js';
import type { Mismatch } from './feed-layout.js';

/** Names that other systems give each field. They are only ever suggested, never assumed. */
const LIKELY_NAMES: Readonly<Record<string, RegExp>> = {
  order_id: /^order(id|no|number|ref|reference)?$|^invoice(id|no|number)?$/,
  capture_id: /^(capture|payment|charge|transaction|txn)(id|no|number|ref|reference)?$/,
  refund_id: /^(refund|credit(note)?)(id|no|number|ref|reference)?$/,
  currency: /currency|^ccy$|^curr?$/,
  amount_minor: /amount|total|gross|value|price|cents/,
  posted_at: /posted|created|date|time|paid|placed/,
  received_at: /received|imported|loaded/,
};

/** Quoted for a shell, unless it needs no quotes. */
function argument(text: string): string {
  const printable = text.replace(/\p{Cc}/gu, ' ');
  return /^[\w:=.,-]+$/.test(printable) ? printable : `'${printable.replaceAll("'", "'\\''")}'`;
}

/** The flags that would make the table readable, with a blank wherever no column suggests itself. */
export function suggestMapping(table: Table, { feed, mapping, missing, unknown }: Mismatch): string {
  const spare = new Set(mapping?.ignore === 'others' ? table.columns : unknown);
  const take = (pattern: RegExp | undefined): TableColumn | undefined => {
    const column = [...spare].find(({ name }) => pattern?.test(nameKey(name)));
    if (column) spare.delete(column);
    return column;
  };
  const settings = [...missing.keys()].map((field) => {
    const likely = take(LIKELY_NAMES[field === 'amount' ? 'amount_minor' : field]);
    const column = likely ?? (field === `${feed}_id` ? take(/^(id|ref|reference)$/) : undefined);
    if (!column && field === 'received_at') return 'received_at=posted_at';
    if (!column && field === 'currency') return 'currency:=CODE';
    const isMajor = field === 'amount_minor' && !/minor|cents/i.test(column?.name ?? '');
    return `${isMajor ? 'amount' : field}=${column?.name ?? 'COLUMN'}`;
  });
  const [onlySpare] = spare;
  if (onlySpare && mapping?.ignore !== 'others')
    settings.push(`ignore=${spare.size === 1 ? onlySpare.name : 'others'}`);
  const flags = settings.map((setting) => `  --${feed}s-mapping ${argument(setting)}`).join(' \\\n');
  const units = settings.some((setting) => setting.startsWith('amount='))
    ? '\n"amount" is in major units, such as 12.50; "amount_minor" is in minor units, such as 1250.'
    : '';
  const strictness = table.options.strict ? ', leave out --strict' : '';
  return `Correct the file${strictness}, or ${mapping ? 'add to the mapping' : 'describe it with a mapping'} (docs/mappings.md):\n${flags}${units}`;
}
