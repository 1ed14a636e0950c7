import type { Column, Session } from '../../tables/session.js';
import { identifier, joinSql, type Relation, type Sql, sql } from '../../tables/sql.js';

/** ISO 8601 in UTC, with a six-digit fraction unless it is zero. */
export const instantText = (time: Sql): Sql => sql`
  CASE WHEN epoch_us(${time}) % 1000000 = 0 THEN strftime(${time}, '%Y-%m-%dT%H:%M:%SZ')
  ELSE strftime(${time}, '%Y-%m-%dT%H:%M:%S.%fZ') END`;

const FORMULA_STARTS = ['=', '+', '-', '@', '\t', '\r'].map((character) => character.charCodeAt(0));

/** A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first. */
const inertText = (text: Sql): Sql => sql`
  CASE WHEN ascii(${text}) IN (${joinSql(FORMULA_STARTS)}) AND NOT regexp_full_match(${text}, '[+-][0-9]*[.,]?[0-9]+')
  THEN '''' || ${text} ELSE ${text} END`;

function jsonValue({ name, type }: Column): Sql {
  return type === 'TIMESTAMP' ? instantText(identifier(name)) : identifier(name);
}

function csvCell(column: Column): Sql {
  if (column.type === 'VARCHAR') return inertText(identifier(column.name));
  return column.type.endsWith('[]') ? sql`to_json(${identifier(column.name)})` : jsonValue(column);
}

async function rendered(session: Session, rows: Relation, render: (column: Column) => Sql): Promise<Relation> {
  const columns = await session.columns(rows);
  const values = columns.map((column) => sql`${render(column)} AS ${identifier(column.name)}`);
  return sql`SELECT ${joinSql(values)} FROM ${rows}`;
}

export async function writeCsv(session: Session, rows: Relation, path: string): Promise<number> {
  return session.run(sql`COPY ${await rendered(session, rows, csvCell)} TO ${path} (FORMAT csv, HEADER true)`);
}

export async function writeJsonl(session: Session, rows: Relation, path: string): Promise<number> {
  return session.run(sql`COPY ${await rendered(session, rows, jsonValue)} TO ${path} (FORMAT json)`);
}

/** For JavaScript, whose dates have no microseconds. */
export const withTimesAsText = (session: Session, rows: Relation): Promise<Relation> =>
  rendered(session, rows, jsonValue);
