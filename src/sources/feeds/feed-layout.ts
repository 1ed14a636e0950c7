import { InputError } from '../../core/errors.js';
import { option, type Words, words } from '../../core/phrases.js';
import { joinSql, type Sql } from '../../core/sql.js';
import { listed, quoted } from '../../core/words.js';
import { type FoundCell, filtersOf, findCell, namesIn } from '../../files/mapping/find.js';
import { type ColumnRef, type Mapping, preferringIntact } from '../../files/mapping/mapping.js';
import { mappingOf } from '../../files/mapping/option.js';
import { findColumn, missingColumn } from '../../files/read/columns.js';
import type { Field } from '../../files/read/field.js';
import { lineOf, type Table, type TableColumn } from '../../files/read/model.js';
import { looksLikeDate } from '../../files/read/values/shapes.js';
import { BUILT_IN_SOURCES } from '../built-in.js';
import type { Feed } from '../layouts/layout.js';
import { recogniseWhole } from '../recognise.js';
import { type Mismatch, suggestMapping } from './suggest.js';

export type { Feed };

/** The contract's id columns: the record's own, then its parent's. */
export const ID_COLUMNS: Readonly<Record<Feed, readonly string[]>> = {
  order: ['order_id'],
  capture: ['capture_id', 'order_id'],
  refund: ['refund_id', 'capture_id'],
};

/** Where a feed's fields are in one table. */
export interface FeedLayout {
  /** The layout in words. */
  name: string;
  /** By the contract's names, with `amount` for an amount in either unit. */
  fields: Record<string, Field & { cell: FoundCell }>;
  where: Sql | undefined;
}

export function fieldNames(feed: Feed, mapping: Mapping | undefined): string[] {
  const amount = mapping?.columns?.amount === undefined ? 'amount_minor' : 'amount';
  return [...ID_COLUMNS[feed], 'currency', amount, 'posted_at', 'received_at'];
}

export function checkFieldNames(feed: Feed, mapping: Mapping | undefined): void {
  const names = fieldNames(feed, mapping);
  const unknown = Object.keys(mapping?.columns ?? {}).find((name) => !names.includes(name));
  if (unknown === undefined) return;
  throw new InputError({
    code: 'bad_mapping',
    problem: `the mapping for ${feed}s sets ${quoted(unknown)}, which it cannot have`,
    remedy: `Its fields are ${fieldNames(feed, undefined).join(', ')}. Use amount in place of amount_minor for major units.`,
  });
}

/** The `orders` table of `daybook normalize` lacks only a time, which is somewhere in its `raw_json`. */
function withEventDefaults(table: Table, feed: Feed, mapping: Mapping | undefined): Mapping | undefined {
  if (feed !== 'order' || !['gross_minor', 'raw_json'].every((name) => findColumn(table, name))) return undefined;
  if (mapping?.columns?.posted_at === undefined) {
    throw new InputError({
      code: 'missing_column',
      at: { file: table.file.name },
      problem: 'these are normalized order events, which have no "posted_at" column',
      remedy: words`Name the field of the event that holds its time: ${mappingOf('orders', 'posted_at=raw_json.FIELD')}`,
    });
  }
  const amount: Mapping['columns'] = mapping.columns.amount === undefined ? { amount_minor: 'gross_minor' } : {};
  return { ignore: 'others', ...mapping, columns: { ...amount, received_at: 'posted_at', ...mapping.columns } };
}

export async function feedLayout(table: Table, feed: Feed, given: Mapping | undefined): Promise<FeedLayout> {
  const events = withEventDefaults(table, feed, given);
  const mapping = events ?? given;
  const found = new Map<string, FoundCell>();
  const missing = new Map<string, ColumnRef>();
  for (const name of fieldNames(feed, mapping)) {
    const mapped = mapping?.columns?.[name];
    const source = mapped !== undefined && name.endsWith('_id') ? preferringIntact(mapped) : mapped;
    const own = source === undefined ? findColumn(table, name, mapping ? !table.options.strict : undefined) : undefined;
    // `received_at: posted_at` names a field, wherever that comes from.
    const standIn = typeof source === 'string' ? found.get(source) : undefined;
    const cell = source === undefined ? own && { ...own, columns: [own] } : (findCell(table, source) ?? standIn);
    if (cell) found.set(name, cell);
    else missing.set(name, source ?? name);
  }
  refuseRowAsHeader(table, found.get('posted_at'));
  const filters = filtersOf(table, mapping);
  const used = [...found.values(), ...filters.map(({ cell }) => cell)].flatMap((cell) => cell.columns);
  await checkColumns(table, { feed, mapping, missing, unknown: unknownColumns(table, used, mapping) });
  if (!mapping) await checkEveryRecordHas(table, used);

  const fields = [...found].map(([name, cell]) => [name.replace('_minor', ''), fieldOf(name, cell, mapping)]);
  const conditions = filters.map(({ holds }) => holds);
  const own = mapping ? `${feed}s through a mapping` : `daybook's ${feed}s`;
  return {
    name: events ? 'normalized order events' : own,
    fields: Object.fromEntries(fields),
    where: conditions.length > 0 ? joinSql(conditions, ' AND ') : undefined,
  };
}

/** A mapping that names columns by position fits a file without a header, whose first row would then be lost. */
function refuseRowAsHeader(table: Table, time: FoundCell | undefined): void {
  if (!time?.columns.some(({ name }) => looksLikeDate(name))) return;
  throw new InputError({
    code: 'missing_header',
    at: { file: table.file.name, line: table.headerLine },
    problem: 'this row looks like data, and the file has no header',
    remedy: 'Add a header above it that names the columns.',
  });
}

function fieldOf(name: string, cell: FoundCell, mapping: Mapping | undefined): Field {
  const common = { cell, tolerant: mapping !== undefined };
  if (name === 'amount') return { ...common, kind: 'money', currency: 'currency' };
  if (name === 'amount_minor') return { ...common, kind: 'integer' };
  if (name.endsWith('_at')) return { ...common, kind: 'time', epoch: mapping?.epoch };
  return { ...common, kind: name === 'currency' ? 'currency' : 'id', isUniform: true };
}

function unknownColumns(table: Table, used: TableColumn[], mapping: Mapping | undefined): TableColumn[] {
  if (mapping?.ignore === 'others') return [];
  const ignored = (mapping?.ignore ?? []).map((name) => findColumn(table, name, true));
  const isSpacer = ({ unnamed, sample }: TableColumn): boolean =>
    !table.options.strict && unnamed === true && !sample?.some((cell) => cell.trim() !== '');
  return table.columns.filter((column) => !used.includes(column) && !ignored.includes(column) && !isSpacer(column));
}

async function checkColumns(table: Table, mismatch: Mismatch): Promise<void> {
  const [source] = mismatch.missing.values();
  if (source !== undefined) {
    const name = namesIn(source).find((column) => !findCell(table, column)) ?? '';
    throw missingColumn(table, name, remedyFor(table, mismatch));
  }
  const [first] = mismatch.unknown;
  if (!first) return;
  const names = mismatch.unknown.map(({ name }) => name);
  throw new InputError({
    code: 'unknown_column',
    at: { file: table.file.name, line: first.firstWith ? await lineOf(table, first.firstWith) : table.headerLine },
    problem: `unknown ${names.length === 1 ? 'column' : 'columns'} ${listed(names)}`,
    remedy: remedyFor(table, mismatch),
  });
}

/** Through a mapping, an export's refunds and fees would all be taken for records of this one feed. */
function remedyFor(table: Table, mismatch: Mismatch): Words {
  const layout = mismatch.mapping ? undefined : recogniseWhole(table, BUILT_IN_SOURCES);
  return layout ? words`This is ${layout.title}. Give it as ${option('input')}.` : suggestMapping(table, mismatch);
}

async function checkEveryRecordHas(table: Table, columns: TableColumn[]): Promise<void> {
  const column = columns.find(({ firstWithout }) => firstWithout !== undefined);
  if (column?.firstWithout === undefined) return;
  throw new InputError({
    code: 'missing_column',
    at: { file: table.file.name, line: await lineOf(table, column.firstWithout) },
    problem: `this record has no ${quoted(column.name)}`,
    remedy: 'Give every record every column, with null where there is no value.',
  });
}
