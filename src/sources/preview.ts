import { type Fault, InputError } from '../core/errors.js';
import { identifier, joinSql, type Relation, type Sql, sql } from '../core/sql.js';
import type { Mapping } from '../files/mapping/mapping.js';
import { findColumn } from '../files/read/columns.js';
import type { Findings } from '../files/read/findings.js';
import type { Table, TableRequest } from '../files/read/model.js';
import { readTable } from '../files/read/table.js';
import { previewStatement, STATEMENT_LAYOUT } from './banks/preview.js';
import { statementFileOf } from './banks/read.js';
import { isStatementFile, orAsStatement } from './banks/recognise.js';
import { bankTableRequest } from './banks/table/read.js';
import { checkFieldNames, type Feed, feedLayout, fieldNames, ID_COLUMNS } from './feeds/feed-layout.js';
import { type FeedRequest, readDeliveries, tableRequestOf } from './feeds/read.js';
import { checkFeeSigns } from './layouts/fee-signs.js';
import type { Layout } from './layouts/layout.js';
import type { KnownSources } from './layouts/source.js';
import { draftLayout } from './own/draft.js';
import { withOwnReading } from './own/reading.js';
import { readExport } from './read-export.js';
import { inputRequest, recognise } from './recognise.js';

/** How a file would be read. */
export interface Inspection extends Findings {
  /** The dialect in words. */
  how: string;
  /** As the file names them. */
  columns: string[];
  /** What the columns were recognised as, or `null`. */
  layout: string | null;
  /** The column behind each field. */
  fields: Record<string, string>;
  records: number;
  /** The first rows: as daybook's fields if it can read them, and otherwise as they stand. */
  header: string[];
  rows: (string | null)[][];
  /** Why a run would refuse the file, or `null`. */
  problem: string | null;
  /** The same in parts, as an error has it. */
  fault?: Fault | undefined;
  /** If `draft` was asked for: a layout file for it, in YAML, for a person to check. */
  draft?: string;
}

export interface PreviewRequest extends Omit<FeedRequest, 'feed'> {
  feed: Feed | undefined;
  /** Read it as a bank statement, whatever it looks like. */
  isStatement?: boolean;
  rows: number;
  sources: KnownSources;
  currency: string | undefined;
}

/** Refunds come first, because a feed's id is also a column of the feed below it. */
const FEEDS: readonly Feed[] = ['refund', 'capture', 'order'];

export function draft(request: PreviewRequest): Promise<string> {
  const rows = request.feed && ({ order: 'orders', capture: 'payments', refund: 'refunds' } as const)[request.feed];
  return readTable(inputRequest(request, request.sources), (table) => draftLayout(table, rows));
}

export async function preview(given: PreviewRequest): Promise<Inspection> {
  const own = await withOwnReading(given, given.sources);
  const request = { ...given, options: own.options };
  const statement = { ...request, mapping: own.mapping };
  if (given.isStatement) return asStatement(statement);
  if (given.feed) return previewTable(request);
  const asTable = async (): Promise<Inspection> => {
    const shown = await previewTable(request);
    const isKnown = shown.layout !== null && shown.problem === null;
    return !isKnown && (await isStatementFile(statement)) ? asStatement(statement) : shown;
  };
  return orAsStatement(statement, asTable, () => asStatement(statement));
}

/** A table that cannot be read as a statement is shown as it stands, with the reason. */
async function asStatement(request: PreviewRequest): Promise<Inspection> {
  try {
    return { ...(await previewStatement(request, request.rows)), problem: null };
  } catch (error) {
    if (!(error instanceof InputError) || (await statementFileOf(request))) throw error;
    return readTable(bankTableRequest(request), async (table) => ({
      ...outlineOf(table),
      ...(await asTheyStand(table, request.rows)),
      layout: STATEMENT_LAYOUT,
      problem: error.message,
    }));
  }
}

const outlineOf = (table: Table): Omit<Inspection, keyof Shown> => ({
  how: table.how,
  columns: table.columns.map(({ name }) => name),
  layout: null,
  fields: {},
  unreadable: [],
  notices: table.notices,
  problem: null,
});

function previewTable(request: PreviewRequest): Promise<Inspection> {
  const { mapping } = request;
  const asked =
    request.feed ?? FEEDS.find((feed) => feed !== 'order' && mapping?.columns?.[`${feed}_id`] !== undefined);
  return readTable(tableRequest(request, asked), async (table) => {
    const feed = asked ?? feedShownBy(table, mapping);
    const found = outlineOf(table);
    const layout = feed ? undefined : recognise(table, request.sources);
    try {
      if (layout?.statement)
        return { ...(await asStatement({ ...request, mapping: layout.statement })), layout: layout.title };
      if (layout) return { ...found, layout: layout.title, ...(await asExport(table, layout, request)) };
      if (!feed || table.columns.length === 0) return { ...found, ...(await asTheyStand(table, request.rows)) };
      return { ...found, ...(await asFeed(table, { ...request, feed }, request.rows)) };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const standing = await asTheyStand(table, request.rows);
      return { ...found, ...standing, layout: layout?.title ?? null, problem: error.message, fault: error.fault };
    }
  });
}

function tableRequest(request: PreviewRequest, feed: Feed | undefined): TableRequest {
  if (feed) return tableRequestOf({ ...request, feed });
  if (!request.mapping) return inputRequest(request, request.sources);
  return tableRequestOf({ ...request, feed: 'order' });
}

function feedShownBy(table: Table, mapping: Mapping | undefined): Feed | undefined {
  const has = (name: string): boolean =>
    mapping?.columns?.[name] !== undefined || findColumn(table, name, true) !== undefined;
  const feed = FEEDS.find((possible) => has(`${possible}_id`));
  // Many other tables have an order_id.
  return mapping || has('amount_minor') || has('gross_minor') ? (feed ?? 'order') : undefined;
}

type Shown = Pick<Inspection, 'records' | 'header' | 'rows'>;

async function shown({ session }: Table, rows: Relation, cells: [string, Sql][], limit: number): Promise<Shown> {
  const records = await session.count(rows);
  const first = await session.all<{ cells: (string | null)[] }>(
    sql`SELECT [${joinSql(cells.map(([, text]) => text))}]::VARCHAR[] AS cells FROM ${rows}
      ORDER BY record_number LIMIT ${limit}`,
  );
  return { records, header: cells.map(([name]) => name), rows: first.map((row) => row.cells) };
}

const asTheyStand = (table: Table, limit: number): Promise<Shown> =>
  shown(
    table,
    table.rows,
    table.columns.map(({ name, text }) => [name, text]),
    limit,
  );

function asText(name: string): [string, Sql] {
  const value = identifier(name);
  if (!name.endsWith('_at')) return [name, sql`${value}::VARCHAR`];
  return [name, sql`replace(strftime(${value}::TIMESTAMP, '%Y-%m-%dT%H:%M:%S.%fZ'), '.000000', '')`];
}

const ENTRY_COLUMNS = ['kind', 'record_id', 'parent_id', 'currency', 'amount_minor', 'posted_at'];

async function asExport(table: Table, layout: Layout, request: PreviewRequest): Promise<Shown & Findings> {
  const { sources, currency, rows: limit } = request;
  const { saved, unreadable, notices } = await readExport(
    { table, layout, sources, currency, orderKeys: [] },
    async (rows) => rows,
  );
  const entries = sql`FROM ${saved} WHERE suffix = ''`;
  await checkFeeSigns(table, layout, entries);
  const first = await shown(table, entries, ENTRY_COLUMNS.map(asText), limit);
  return { ...first, unreadable, notices: [...table.notices, ...notices] };
}

async function asFeed(table: Table, request: FeedRequest, limit: number): Promise<Shown & Partial<Inspection>> {
  const { feed, mapping } = request;
  checkFieldNames(feed, mapping);
  const layout = await feedLayout(table, feed, mapping);
  let deliveries = table.rows;
  const { unreadable, notices } = await readDeliveries(table, layout, request, async ({ rows }) => {
    deliveries = rows;
    return rows;
  });
  const cells = fieldNames(feed, undefined).map((name, index): [string, Sql] => {
    if (index < ID_COLUMNS[feed].length) return [name, index === 0 ? sql`record_id` : sql`parent_id`];
    return asText(name);
  });
  const fields = Object.entries(layout.fields).map(([name, { kind, cell }]) => [
    kind === 'integer' ? 'amount_minor' : name,
    cell.columns.length === 0 ? `always ${cell.name}` : cell.name,
  ]);
  return {
    unreadable,
    notices,
    layout: layout.name,
    fields: Object.fromEntries(fields),
    ...(await shown(table, deliveries, cells, limit)),
  };
}
