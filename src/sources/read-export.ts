import { InputError } from '../core/errors.js';
import { option, words } from '../core/phrases.js';
import type { Relation } from '../core/sql.js';
import { findCell, namesIn } from '../files/mapping/find.js';
import type { ColumnRef } from '../files/mapping/mapping.js';
import { type FieldsReading, type FieldsRequest, firstQuery, readFields } from '../files/read/fields.js';
import type { Table } from '../files/read/model.js';
import type { DecimalMark } from '../files/read/options.js';
import { entriesQuery } from './layouts/entries.js';
import { first, type Layout } from './layouts/layout.js';
import { withSerialsSpelledOut } from './layouts/serial-times.js';
import type { KnownSources } from './layouts/source.js';
import { Values } from './layouts/values.js';
import { checkNeeds, withoutRepeatedColumns } from './recognise.js';

export interface ExportRequest {
  table: Table;
  layout: Layout;
  /** A shop's export names them as its gateways. */
  sources: KnownSources;
  /** Metadata keys or columns that hold the order, in place of the layout's own. */
  orderKeys: readonly string[];
  /** For a download that names none. */
  currency?: string | undefined;
}

/** A header cannot show whether a key inside JSON exists, so only a column takes the usual one's place outright. */
function withOrderKeys({ table, layout, orderKeys }: ExportRequest): Layout {
  const candidates = orderKeys.flatMap((key) => (layout.orderKeys ?? []).map((name) => name.replace('KEY', () => key)));
  const found = candidates.filter((name) => findCell(table, name));
  if (found.length === 0) return layout;
  const isCertain = found.some((name) => !findCell(table, name)?.isNested);
  const usual: ColumnRef[] = isCertain || !layout.fields.order ? [] : [layout.fields.order];
  return { ...layout, fields: { ...layout.fields, order: first(...found, ...usual) } };
}

/** Adds the column of the currency to a download that left it out. */
function withCurrency(table: Table, { layout, currency }: ExportRequest): Table {
  const { optionalCurrency, title } = layout;
  if (!optionalCurrency || findCell(table, optionalCurrency)) return table;
  const [name = ''] = namesIn(optionalCurrency);
  const cell = currency === undefined ? undefined : findCell(table, { value: currency });
  if (cell) return { ...table, columns: [...table.columns, { ...cell, name }] };
  throw new InputError({
    code: 'missing_column',
    at: { file: table.file.name, line: table.headerLine },
    problem: `this is ${title}, but it names no currency`,
    remedy: words`Give ${option('currency', 'EUR')} or your shop's own, or add the column "${name}" to the export.`,
  });
}

/** In yen or forints no cell has a decimal mark, and only the grouping shows what it would be. */
function markShownByGrouping(table: Table, { groupedColumn }: Layout): DecimalMark | undefined {
  const sample = (groupedColumn && findCell(table, groupedColumn)?.sample) || [];
  const groupings = new Set(sample.map((amount) => /^-?[1-9]\d{0,2}([.,])\d{3}$/.exec(amount)?.[1]));
  if (groupings.has(',') === groupings.has('.')) return undefined;
  return groupings.has(',') ? 'point' : 'comma';
}

/**
 * Reads an export as entries, which `save` stores and gives back with their `flagged_fields`. It may be called again.
 * An entry with a `suffix` is a further one of its row.
 */
export function readExport(
  request: ExportRequest,
  save: (entries: Relation) => Promise<Relation>,
): Promise<FieldsReading> {
  const { entriesOf, ...wanted } = planOf(request);
  return readFields({ ...wanted, mustBeReadable: false, isCostly: true }, ({ rows }) => save(entriesOf(rows)));
}

/** The entries that `readExport` saves first. If they flag no cell, they are final. */
export async function firstEntries(request: ExportRequest): Promise<Relation | undefined> {
  const { entriesOf, ...wanted } = planOf(request);
  const read = await firstQuery(wanted);
  return read && entriesOf(read.rows);
}

function planOf(request: ExportRequest): FieldsRequest & { entriesOf(rows: Relation): Relation } {
  // Only daybook's own layouts have a contract to be strict about.
  const options = { ...request.table.options, ...request.layout.reading, strict: false };
  if (request.layout.times === 'utc') options.inputTimezone = 'UTC';
  checkNeeds({ ...request.table, options }, request.layout);
  const table = withCurrency(withoutRepeatedColumns({ ...request.table, options }), request);
  options.decimalMark ??= markShownByGrouping(table, request.layout);
  const layout = withOrderKeys({ ...request, table });
  const values = new Values(withSerialsSpelledOut(table, layout), layout);
  const entriesOf = entriesQuery(layout, request.sources, values);
  return { table: values.table, fields: values.fields, entriesOf };
}
