import { InputError, invariant } from '../../core/errors.js';
import { type Relation, sql } from '../../core/sql.js';
import { counted, quoted } from '../../core/words.js';
import type { Findings } from '../../files/read/findings.js';
import { lineOf, type Table } from '../../files/read/model.js';
import { checkFeeSigns } from '../../sources/layouts/fee-signs.js';
import type { Layout } from '../../sources/layouts/layout.js';
import { reportOf } from '../../sources/layouts/source.js';
import { type ExportRequest, firstEntries, readExport } from '../../sources/read-export.js';
import { rowsAlone } from '../../steps/parse/parsed-rows.js';
import type { ParsedRows, PoolMember } from '../../steps/parse/parser.js';
import type { TableWork } from '../../steps/step.js';
import { type Span, spansOf } from '../rules/exports/coverage.js';
import { columnsOf, DESTINATIONS, type Destination, ENTRY, routed } from '../rules/exports/entries.js';
import type { ParseFacts } from '../stored/deliveries.js';
import type { ChangeFacts } from '../stored/followed-orders.js';

const UNKNOWN_TYPES_SHOWN = 5;

interface UnknownType {
  type: string | null;
  rows: bigint;
  first: bigint;
}

/** How many of an export's rows go to one table. */
interface Share {
  destination: Destination;
  rows: bigint;
  hasUnknown: boolean;
}

const sharesOf = (entries: Relation): Relation => sql`
  SELECT member, destination, count(*) FILTER (suffix = '') AS rows, bool_or(kind = 'unknown') AS "hasUnknown"
  FROM ${entries} GROUP BY ALL ORDER BY destination`;

const goingTo = (entries: Relation, destination: Destination): Relation =>
  sql`FROM ${entries} WHERE destination = ${destination}`;

/** Reads a processor's export into a table for each feed that it delivers to, and one for the rows set aside. */
export async function parseExport({ session, save }: TableWork, request: ExportRequest): Promise<ParseFacts> {
  const { saved: entries, ...findings } = await readExport(request, (rows) => session.materialize(routed(rows)));
  const parsed = rowsAlone(session, entries);
  for (const { destination } of await parsed.ask<Share>(sharesOf)) {
    await save(destination, sql`SELECT ${columnsOf(ENTRY)} FROM ${goingTo(entries, destination)}`);
  }
  return factsOf(request, parsed, findings);
}

export async function exportAsPoolMember(request: ExportRequest): Promise<PoolMember<ParseFacts> | undefined> {
  const { table } = request;
  const first = await firstEntries(request);
  if (!first) return undefined;
  const tableOf = (entries: Relation, destination: Destination): Relation =>
    sql`SELECT ${columnsOf(ENTRY)}, member FROM ${goingTo(entries, destination)}`;
  return {
    table,
    rows: routed(first),
    tablesOf: (entries) => Object.fromEntries(DESTINATIONS.map((name) => [name, tableOf(entries, name)])),
    factsOf: (parsed) => factsOf(request, parsed, { unreadable: [], notices: [] }),
  };
}

async function factsOf(
  { table, layout, sources }: ExportRequest,
  { rows: entries, ask }: ParsedRows,
  findings: Findings,
): Promise<ParseFacts & ChangeFacts> {
  const shares = await ask<Share>(sharesOf);
  invariant(
    shares.every(({ destination }) => DESTINATIONS.includes(destination)),
    'each row of an export has a table to go to',
  );
  await checkFeeSigns(table, layout, entries);
  const rows = shares.reduce((sum, each) => sum + Number(each.rows), 0);
  const spans = await ask<Span>(spansOf);
  const hasUnknown = shares.some((each) => each.hasUnknown);
  const delivers = shares.some(({ destination }) => destination !== 'aside');
  const notices = [
    ...(hasUnknown ? await unknownKindNotices(table, layout, entries, rows) : []),
    // One day's pull may well have nothing but a payout, and nobody can download it differently.
    ...(table.pulled ? [] : contentNotices(layout, spans, rows, delivers)),
  ];
  return {
    how: `${table.how}; ${layout.title}`,
    unreadable: findings.unreadable,
    notices: [...table.notices, ...findings.notices, ...notices],
    ...(layout.listsChanges && table.pulled && { changes: table.pulled }),
    export: { ...reportOf(layout, sources), rows, spans },
  };
}

async function unknownKindNotices(table: Table, layout: Layout, entries: Relation, rows: number): Promise<string[]> {
  const unknown = await table.session.all<UnknownType>(sql`
    SELECT type, count(*) AS rows, min(record_number) AS first
    FROM ${entries} WHERE kind = 'unknown' GROUP BY type ORDER BY first`);
  const describe = async ({ type, rows, first }: UnknownType): Promise<string> =>
    `${counted(rows, 'row')} of type ${quoted(type ?? '')}, the first on line ${await lineOf(table, first)}`;
  const described: string[] = [];
  for (const each of unknown.slice(0, UNKNOWN_TYPES_SHOWN)) described.push(await describe(each));
  if (table.pulled || unknown.reduce((sum, each) => sum + Number(each.rows), 0) < rows) {
    return described.map((text) => `${text}: the type or status is not known, so see the exceptions for unknown_kind`);
  }
  throw new InputError({
    code: 'no_recognised_rows',
    at: { file: table.file.name },
    problem: `this is ${layout.title}, but no row has a type and status that daybook knows: ${described.join('; ')}`,
    problemWithoutCells: `this is ${layout.title}, but no row has a type and status that daybook knows`,
    remedy: layout.header
      ? 'Add a rule for each under "rows" in the layout, or its status under "states".'
      : 'If the account is set to another language, download the report in English.',
  });
}

function contentNotices(layout: Layout, spans: readonly Span[], rows: number, delivers: boolean): string[] {
  if (rows === 0) return [`this is ${layout.title} with no rows`];
  if (!delivers) return [`none of its ${counted(rows, 'row')} is an order, a capture or a refund; see set_aside`];
  const orderless = spans.find(({ kind, referenced }) => kind === 'capture' && referenced === 0);
  if (!orderless || !layout.orderRemedy) return [];
  const remedy = `${layout.orderRemedy}, or name the key that holds the order with --order-key`;
  return [
    `no capture names an order, so each is matched by its text, payer, amount and time; for certainty, ${remedy}`,
  ];
}
