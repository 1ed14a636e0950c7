import { statSync } from 'node:fs';
import { invariant } from '../../core/errors.js';
import { type Relation, type Sql, sql } from '../../core/sql.js';
import { survey, takeExamples } from './examples.js';
import { type Field, type FieldState, hasSpelling, KINDS, stateOf } from './field.js';
import { type FieldQuery, fieldQuery, UNDATED } from './field-query.js';
import { type Findings, findingsOf, unsettled } from './findings.js';
import { isUntyped, type Table } from './model.js';
import { findTotals, mayEndInTotals, type Totals, withoutTotals } from './totals.js';

const LARGE_SCAN_BYTES = 16 * 1024 * 1024;

export interface FieldsRequest {
  table: Table;
  /** By the name that each gets in the relation. Avoid `cell_*`, `input_*`, `interim_*`, `json_*` and `record`. */
  fields: Record<string, Field>;
  /** Only rows for which this holds are read. */
  where?: Sql | undefined;
  /** Fail on a cell that cannot be read, in place of making it `NULL`. Default: in JSONL and Parquet. */
  mustBeReadable?: boolean;
  /** Each row takes far longer to work on than to scan, so a large file is worth holding in memory for every core. */
  isCostly?: boolean;
}

/** A query for a table's rows, with each field added. */
export interface FieldRows {
  rows: Relation;
  /** Totals rows were left out, so that a row's position is not its record number. */
  hasGaps: boolean;
  /** Every id is plain or `NULL`. */
  hasPlainIds: boolean;
}

export interface FieldsReading extends Findings {
  /** What `save` gave last. */
  saved: Relation;
}

/**
 * Reads typed values from a table's cells, in one scan if the first records show how all are spelled.
 *
 * `save` gets the table's rows with each field added. It gives back a relation with their `flagged_fields` column: what it
 * stored, or the rows themselves. Cells flagged there are surveyed, and if that teaches anything `save` is called again.
 */
export async function readFields(
  { table, fields, where, mustBeReadable = !isUntyped(table), isCostly }: FieldsRequest,
  save: (read: FieldRows) => Promise<Relation>,
): Promise<FieldsReading> {
  const states = statesOf({ table, fields });
  const wanted = where ? sql`SELECT * FROM ${table.rows} WHERE ${where}` : table.rows;
  await takeExamples(table, wanted, states, where);
  const source = isCostly && isLargeScan(table) ? forEveryCore(wanted) : wanted;

  let query = await settled(table, source, states);
  // Looking ahead spares a second save.
  let totals = mayEndInTotals(table) ? await findTotals(table, query.rows, states) : undefined;
  const first = fieldRows(query, states, totals);
  let saved = await save(first);
  let flags = await flagsIn(table, saved);
  if (flags === 0n) return { saved, unreadable: [], notices: totals ? [totals.notice] : [] };

  const flagged = (): FieldState[] => states.filter(({ bit }) => flags & bit);
  for (const state of flagged().filter(hasSpelling)) await survey(table, query, state);
  for (const state of flagged()) state.isPlain = false;
  query = await settled(table, source, states);
  if (flags & UNDATED) totals = await findTotals(table, query.rows, states);
  const last = fieldRows(query, states, totals);
  if (last.rows.text !== first.rows.text) {
    saved = await save(last);
    flags = await flagsIn(table, saved);
  }
  const { unreadable, notices } = await findingsOf(table, last.rows, flagged(), mustBeReadable);
  return { saved, unreadable, notices: totals ? [totals.notice, ...notices] : notices };
}

const isLargeScan = ({ scan }: Table): boolean => scan !== undefined && statSync(scan.path).size > LARGE_SCAN_BYTES;

/** Numbering a file's records keeps all the work on them to one thread, unless they are gathered first. */
const forEveryCore = (rows: Relation): Relation => sql`WITH scanned AS MATERIALIZED (${rows}) FROM scanned`;

/** The query that `readFields` saves first, unless it looks for totals. Where that flags no cell, it is final. */
export async function firstQuery({ table, fields }: Omit<FieldsRequest, 'where'>): Promise<FieldRows | undefined> {
  if (mayEndInTotals(table)) return undefined;
  const states = statesOf({ table, fields });
  await takeExamples(table, table.rows, states);
  return fieldRows(await settled(table, table.rows, states), states);
}

const fieldRows = (query: FieldQuery, states: readonly FieldState[], totals?: Totals): FieldRows => ({
  rows: withoutTotals(query.rows, totals),
  hasGaps: totals !== undefined,
  hasPlainIds: states.every(({ field, isPlain }) => field.kind !== 'id' || isPlain),
});

function statesOf({ table, fields }: FieldsRequest): FieldState[] {
  const states = Object.entries(fields).map(([name, field], index) => stateOf(table, name, field, index));
  // A totals row has a label in place of an id.
  if (mayEndInTotals(table)) for (const state of states) state.isPlain = false;
  invariant(
    states.every(({ bit }) => bit < UNDATED),
    'each field has a bit of its own',
  );
  return states;
}

async function flagsIn({ session }: Table, saved: Relation): Promise<bigint> {
  const { flags } = await session.one<{ flags: bigint | null }>(
    sql`SELECT bit_or(flagged_fields) AS flags FROM ${saved}`,
  );
  return flags ?? 0n;
}

/** The query for what is known, once whole columns have answered what the examples leave open. */
async function settled(table: Table, source: Relation, states: FieldState[]): Promise<FieldQuery> {
  for (;;) {
    const query = fieldQuery(table, source, states);
    const [open] = query.questions;
    if (!open) return query;
    const [state, question] = open;
    const { family } = KINDS[state.field.kind];
    const kin = states.filter((other) => hasSpelling(other) && KINDS[other.field.kind].family === family);
    const next = [state, ...kin].find(({ isSurveyed }) => !isSurveyed);
    if (!next) throw await unsettled(table, query.rows, state, question);
    await survey(table, query, next);
  }
}
