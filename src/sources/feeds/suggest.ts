import { option, type Words, words } from '../../core/phrases.js';
import { listed, quoted } from '../../core/words.js';
import type { ColumnRef, Mapping } from '../../files/mapping/mapping.js';
import { mappingOf } from '../../files/mapping/option.js';
import { nameKey } from '../../files/read/columns.js';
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

/** The mapping that would make the table readable, with a blank wherever no column suggests itself. */
export function suggestMapping(table: Table, { feed, mapping, missing, unknown }: Mismatch): Words {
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
  const units = settings.some((setting) => setting.startsWith('amount='))
    ? '\n"amount" is in major units, such as 12.50; "amount_minor" is in minor units, such as 1250.'
    : '';
  const strictness = table.options.strict ? words`, leave out ${option('reading.strict')}` : '';
  const step = mapping ? 'add to the mapping' : 'describe it with a mapping';
  const suggested = mappingOf(`${feed}s`, ...settings);
  return words`Correct the file${strictness}, or ${step} (docs/guides/own-files.md):\n  ${suggested}${doubts.join('')}${units}${statusAdvice(feed, [...spare])}`;
}

/** A mapping that ignores the status runs cleanly, and calls each cancelled order unpaid. */
function statusAdvice(feed: Feed, ignored: readonly TableColumn[]): string {
  const status = ignored.find(({ name }) => /status$|^cancell?ed(at|on)?$/.test(nameKey(name)));
  if (feed !== 'order' || !status) return '';
  return (
    `\nA mapping does not read ${quoted(status.name)}, so a cancelled order would still owe its total. To read it, ` +
    'use a layout instead (docs/guides/own-files.md). "daybook inspect FILE --as orders --draft" writes one.'
  );
}
