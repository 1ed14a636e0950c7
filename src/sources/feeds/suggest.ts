import { listed } from '../../core/words.js';
import type { ColumnRef, Mapping } from '../../files/mapping/mapping.js';
import type { Table, TableColumn } from '../../files/read/model.js';
import type { Feed } from '../layouts/layout.js';
import { candidatesFor } from './likely-columns.js';

export interface Mismatch {
  feed: Feed;
  mapping: Mapping | undefined;
  /** The fields that were not found, and where each was looked for. */
  missing: Map<string, ColumnRef>;
  unknown: TableColumn[];
}

/** Quoted for a shell, unless it needs no quotes. */
function argument(text: string): string {
  const printable = text.replace(/\p{Cc}/gu, ' ');
  return /^[\w:=.,-]+$/.test(printable) ? printable : `'${printable.replaceAll("'", "'\\''")}'`;
}

/** The flags that would make the table readable, with a blank wherever no column suggests itself. */
export function suggestMapping(table: Table, { feed, mapping, missing, unknown }: Mismatch): string {
  const spare = new Set(mapping?.ignore === 'others' ? table.columns : unknown);
  const doubts: string[] = [];
  const settings = [...missing.keys()].map((field) => {
    const { best: column, others } = candidatesFor(field, feed, [...spare]);
    if (column) spare.delete(column);
    if (others.length > 0) {
      const names = listed(others.map(({ name }) => name));
      doubts.push(
        `\nCheck the choice for ${field.replace('_minor', '')}: the file ${column ? 'also ' : ''}has ${names}.`,
      );
    }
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
  return `Correct the file${strictness}, or ${mapping ? 'add to the mapping' : 'describe it with a mapping'} (docs/mappings.md):\n${flags}${doubts.join('')}${units}`;
}
