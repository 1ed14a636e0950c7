// Takes a camt, MT940, OFX or BAI2 file into DuckDB a part at a time, so that its size does not matter.
import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { emptyRelation, joinSql, literalPath, type Relation, type Schema, type Sql, sql } from '../../core/sql.js';
import type { Session } from '../../duckdb/session.js';
import type { SourceFile } from '../../files/read/model.js';
import type { BankLine, Statement, StatementFormat } from './model.js';
import { type BankReading, READ_LINE, READ_STATEMENT } from './relations.js';
import { readStatements, type StatementOptions } from './statement-file.js';

/** A line of the scratch file holds a line's texts twice at most, and a line is limited to 2 Mi characters. */
const MAX_ROW_BYTES = 16 << 20;

// These formats state no running balance, and a line's text is not written twice.
const { balance_minor, whole_line, ...SPOOLED_LINE } = READ_LINE;

const lineRow = (line: BankLine, recordNumber: number): object => ({
  record_number: recordNumber,
  statement: line.statement,
  account: line.account,
  bank_id: line.id,
  booked_on: line.bookedOn,
  currency: line.currency,
  amount_minor: String(line.amountMinor),
  is_reversal: line.isReversal,
  text: line.text,
  other_text: line.otherText,
  payer: line.counterparty,
});

const statementRow = ({ position, kind, account, currency, opening, closing, period }: Statement): object => ({
  statement: position,
  kind,
  account,
  currency,
  opening_minor: opening?.amountMinor.toString(),
  opening_on: opening?.day,
  closing_minor: closing?.amountMinor.toString(),
  closing_on: closing?.day,
  first_day: period?.from,
  last_day: period?.to,
});

const jsonLine = (row: object): string => `${JSON.stringify(row)}\n`;

async function spool(
  session: Session,
  schema: Schema,
  text: Iterable<string> | AsyncIterable<string>,
): Promise<Relation> {
  const path = session.scratchFile('jsonl');
  const file = createWriteStream(path, { mode: 0o600 });
  await pipeline(text, file, { signal: session.signal });
  if (file.bytesWritten === 0) return emptyRelation(schema);
  return sql`
    FROM read_json(${literalPath(path)}, format = 'newline_delimited', hive_partitioning = false,
      maximum_object_size = ${MAX_ROW_BYTES}, columns = ${structOf(schema)})`;
}

const structOf = (schema: Schema): Sql =>
  sql`{${joinSql(Object.entries(schema).map(([name, type]) => sql`${name}: ${type}`))}}`;

export async function loadStatements(
  session: Session,
  file: SourceFile,
  format: StatementFormat,
  options: StatementOptions,
): Promise<BankReading & { notices: string[] }> {
  const statements: string[] = [];
  const notices: string[] = [];
  async function* lineRows(): AsyncGenerator<string> {
    let recordNumber = 0;
    for await (const part of readStatements(file, options)) {
      for (const statement of part.statements)
        statements.push(jsonLine({ ...statementRow(statement), dialect: format }));
      notices.push(...part.notices);
      yield part.lines.map((line) => jsonLine(lineRow(line, ++recordNumber))).join('');
    }
  }
  const lines = await spool(session, SPOOLED_LINE, lineRows());
  return {
    lines: sql`SELECT *, NULL::BIGINT AS balance_minor, concat_ws(' ', text, other_text) AS whole_line FROM ${lines}`,
    statements: await spool(session, READ_STATEMENT, statements),
    notices,
  };
}
