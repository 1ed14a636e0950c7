import { InputError } from '../../core/errors.js';
import { emptyRelation, identifier, type Relation, type Sql, sql } from '../../core/sql.js';
import { counted, quoted } from '../../core/words.js';
import type { Session } from '../../duckdb/session.js';
import { namesIn } from '../../files/mapping/find.js';
import { type Mapping, optionsUnder } from '../../files/mapping/mapping.js';
import { type FieldRows, type FieldsReading, firstQuery, readFields } from '../../files/read/fields.js';
import type { Findings } from '../../files/read/findings.js';
import { withExactNumbers } from '../../files/read/json/exact-numbers.js';
import { FEED_ROW, isUntyped, type SourceFile, type Table, type TableRequest } from '../../files/read/model.js';
import type { ReadOptions } from '../../files/read/options.js';
import { readTable } from '../../files/read/table.js';
import type { IdAlphabet, IdCheck } from '../../files/read/values/ids.js';
import { checkFieldNames, type Feed, type FeedLayout, feedLayout, fieldNames, ID_COLUMNS } from './feed-layout.js';

export type { UnreadableCells } from '../../files/read/findings.js';
export type { SourceFile } from '../../files/read/model.js';
export type { Feed } from './feed-layout.js';

export interface FeedRequest {
  session: Session;
  file: SourceFile;
  feed: Feed;
  options: ReadOptions;
  mapping?: Mapping | undefined;
}

/** It depends on the file's content alone, and never holds the file's name. */
export interface FeedReading extends Findings {
  /** The dialect in words. */
  how: string;
  /** Which ids a feed's file may have. */
  alphabet?: IdAlphabet;
}

/** A file's rows in the columns that all feeds share, and what their ids have yet to be checked against. */
export interface Deliveries {
  rows: Relation;
  idCheck: IdCheck;
}

type Save = (deliveries: Deliveries) => Promise<Relation>;

/** Only a typed file in daybook's own layout, and any under `strict`, is held to the contract's ids. */
export function alphabetOf(table: Table, { mapping }: FeedRequest): IdAlphabet {
  return !table.options.strict && (isUntyped(table) || mapping) ? 'shop' : 'contract';
}

/** How a feed's file is opened. Give it to `locateRecords` to find a delivery's line. */
export function tableRequestOf({ session, file, feed, options, mapping }: FeedRequest): TableRequest {
  const expects = fieldNames(feed, mapping).flatMap((name) => namesIn(mapping?.columns?.[name] ?? name));
  const foreign = ['capture_id', 'refund_id'].filter((name) => !mapping && !ID_COLUMNS[feed].includes(name));
  return { session, file, options: optionsUnder(mapping, options), expects, foreign };
}

/**
 * Reads a file as deliveries, which `save` stores and gives back. It may be called again to replace them.
 * Invalid values pass as they are, and unreadable cells as `NULL`.
 */
export async function readFeed(request: FeedRequest, save: Save): Promise<FeedReading> {
  checkFieldNames(request.feed, request.mapping);
  return readTable(tableRequestOf(request), async (table) => {
    if (table.columns.length > 0)
      return readDeliveries(table, await feedLayout(table, request.feed, request.mapping), request, save);
    await save({ rows: emptyRelation({ ...FEED_ROW, flagged_fields: 'BIGINT' }), idCheck: 'contract' });
    return { how: table.how, unreadable: [], notices: [] };
  });
}

export async function readDeliveries(
  table: Table,
  layout: FeedLayout,
  request: FeedRequest,
  save: Save,
): Promise<FeedReading> {
  const { fields, where } = layout;
  await checkNestedFields(table, layout);
  const exact = fields.amount?.kind === 'money' ? withExactNumbers(table) : table;
  const alphabet = alphabetOf(table, request);
  const read = (mapping: Mapping | undefined): Promise<FieldsReading> =>
    readFields({ table: exact, fields, where }, (rows) => save(asDeliveries(table, rows, { ...request, mapping })));
  const asWritten = await read(request.mapping);
  const isNegated = mayBeNegated(request) && (await areAllNegative(table, asWritten.saved));
  const { unreadable, notices } = isNegated ? await read({ ...request.mapping, sign: 'flip' }) : asWritten;
  if (isNegated) notices.push('every amount is negative, which was taken as the sign of a refund');
  const filtered = where ? await filterNotices(table, where) : [];
  return { how: table.how, alphabet, unreadable, notices: [...table.notices, ...filtered, ...notices] };
}

/** The deliveries that `readFeed` saves first, if they are all that it needs of a file with no flagged cell. */
export async function firstDeliveries(table: Table, request: FeedRequest): Promise<Deliveries | undefined> {
  checkFieldNames(request.feed, request.mapping);
  const { fields, where } = await feedLayout(table, request.feed, request.mapping);
  if (where || Object.values(fields).some(({ cell }) => cell.isNested)) return undefined;
  const first = await firstQuery({ table, fields });
  const deliveries = first && asDeliveries(table, first, request);
  if (!deliveries || !mayBeNegated(request)) return deliveries;
  // Only the whole of one file tells what a negative amount means.
  const rows = sql`SELECT * REPLACE (if(amount_minor < 0, 1, flagged_fields) AS flagged_fields) FROM ${deliveries.rows}`;
  return { ...deliveries, rows };
}

/** Many systems write money that goes out as negative. A mapping that states its `sign` has settled it. */
const mayBeNegated = ({ feed, mapping }: FeedRequest): boolean =>
  feed === 'refund' && mapping !== undefined && mapping.sign === undefined;

async function areAllNegative({ session }: Table, deliveries: Relation): Promise<boolean> {
  const { holds } = await session.one<{ holds: boolean | null }>(
    sql`SELECT min(amount_minor) < 0 AND max(amount_minor) <= 0 AS holds FROM ${deliveries}`,
  );
  return holds === true;
}

function asDeliveries(table: Table, read: FieldRows, request: FeedRequest): Deliveries {
  const { feed, mapping } = request;
  const [id = null, parentId = null] = ID_COLUMNS[feed].map(identifier);
  const rows = sql`
    SELECT record_number, ${id} AS record_id, ${parentId}::VARCHAR AS parent_id, currency,
      ${signed(sql`amount`, mapping)} AS amount_minor, posted_at, received_at, flagged_fields
    FROM ${read.rows}`;
  return { rows, idCheck: read.hasPlainIds ? 'plain' : alphabetOf(table, request) };
}

function signed(amount: Sql, mapping: Mapping | undefined): Sql {
  if (mapping?.sign === 'flip') return sql`try(-${amount})`;
  return mapping?.sign === 'drop' ? sql`try(abs(${amount}))` : amount;
}

/** A misspelt path would otherwise turn every row into an exception. */
async function checkNestedFields({ session, rows, file }: Table, { fields }: FeedLayout): Promise<void> {
  for (const { cell } of Object.values(fields).filter((field) => field.cell.isNested)) {
    const { isAbsent } = await session.one<{ isAbsent: boolean }>(sql`
      SELECT EXISTS ${rows} AND NOT EXISTS (FROM (FROM ${rows} WHERE ${cell.jsonType ?? null} IS NOT NULL LIMIT 1))
        AS "isAbsent"`);
    if (!isAbsent) continue;
    throw new InputError({
      code: 'missing_column',
      at: { file: file.name },
      problem: `no record has the field ${quoted(cell.name)}`,
      remedy: 'Correct the path in the mapping. Its names are case-sensitive.',
    });
  }
}

async function filterNotices({ session, rows }: Table, where: Sql): Promise<string[]> {
  const { total, left } = await session.one<{ total: bigint; left: bigint }>(
    sql`SELECT count(*) AS total, count(*) FILTER (NOT (${where})) AS "left" FROM ${rows}`,
  );
  return left === 0n ? [] : [`the mapping's "where" left out ${left} of ${counted(total, 'row')}`];
}
