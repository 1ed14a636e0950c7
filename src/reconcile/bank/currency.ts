// A statement that names no currency is in the job's, if the job has only one. Parsing sees one file, so cannot know it.

import { exponentOf } from '../../core/currencies.js';
import { InputError } from '../../core/errors.js';
import { words } from '../../core/phrases.js';
import { identifier, joinSql, type Relation, sql, unionAll } from '../../core/sql.js';
import type { Session } from '../../duckdb/session.js';
import { mappingOf } from '../../files/mapping/option.js';
import { fitsCurrency } from '../../files/read/values/symbols.js';
import { NO_CURRENCY } from '../../sources/banks/relations.js';
import type { Checkpoint } from '../../store/checkpoints.js';
import type { Home } from '../../store/home.js';
import { DESTINATIONS } from '../rules/exports/entries.js';
import type { StatementFacts } from './parse.js';

/** The two tables of all statements. Each row has the `file_position` of its file. */
interface BankTables {
  lines: Relation;
  statements: Relation;
}

export interface JobFiles {
  home: Home;
  session: Session;
  files: readonly Checkpoint[];
  /** What messages call each file. */
  names: readonly string[];
}

async function currenciesOf({ home, session, files }: JobFiles, lines: Relation): Promise<string[]> {
  const parts = [sql`SELECT DISTINCT currency FROM ${lines}`];
  for (const table of DESTINATIONS) {
    // Exports and plain feeds have other columns, so each kind is read apart.
    for (const isExport of [true, false]) {
      const alike = files.filter(({ facts }) => 'export' in (facts as object) === isExport);
      const rows = await home.checkpoints.readAs(alike, table, { currency: 'VARCHAR', settled_currency: 'VARCHAR' });
      parts.push(sql`SELECT DISTINCT unnest([currency, settled_currency]) AS currency FROM ${rows}`);
    }
  }
  const found = await session.all<{ currency: string }>(sql`
    SELECT DISTINCT currency FROM ${unionAll(parts)}
    WHERE currency GLOB '[A-Z][A-Z][A-Z]' AND currency <> ${NO_CURRENCY} ORDER BY ALL`);
  return found.map(({ currency }) => currency);
}

/** Amounts that were read with two decimals, in the minor units of the currency. */
function inCurrency(rows: Relation, currency: string, amounts: readonly string[]): Relation {
  const scaled = amounts.map(identifier).map((minor) => {
    const value = sql`(${minor}::HUGEINT * ${10 ** exponentOf(currency)} // ${10 ** exponentOf(NO_CURRENCY)})::BIGINT`;
    return sql`if(currency = ${NO_CURRENCY}, ${value}, ${minor}) AS ${minor}`;
  });
  return sql`
    SELECT * REPLACE (if(currency = ${NO_CURRENCY}, ${currency}, currency) AS currency, ${joinSql(scaled)}) FROM ${rows}`;
}

export async function withJobCurrency(job: JobFiles, tables: BankTables): Promise<BankTables> {
  const { session, files, names } = job;
  const unnamed = await session.all<{ position: number; hasFractions: boolean }>(sql`
    SELECT file_position::INTEGER AS position, bool_or(amount_minor % 100 <> 0) AS "hasFractions"
    FROM ${tables.lines} WHERE currency = ${NO_CURRENCY} GROUP BY ALL ORDER BY ALL`);
  const [first] = unnamed;
  if (!first) return tables;
  const refusal = (position: number, cause: string): InputError =>
    new InputError({
      code: 'missing_column',
      at: { file: names[position] ?? 'a bank statement' },
      problem: `this bank statement names no currency, and ${cause}`,
      remedy: words`Name it, as in ${mappingOf('bank', 'currency:=EUR')}.`,
    });

  const currencies = await currenciesOf(job, tables.lines);
  const [currency] = currencies;
  if (currency === undefined) throw refusal(first.position, 'nor does any other file');
  if (currencies.length > 1) throw refusal(first.position, `the job has several: ${currencies.join(', ')}`);
  for (const { position, hasFractions } of unnamed) {
    const symbol = (files[position]?.facts as StatementFacts | undefined)?.currencySymbol;
    const { fits } = await session.one<{ fits: boolean }>(
      sql`SELECT ${!symbol || fitsCurrency(symbol, sql`${currency}`)} AS fits`,
    );
    if (!fits || (hasFractions && exponentOf(currency) === 0))
      throw refusal(position, `its amounts are not in ${currency}, as the job's are`);
  }
  return {
    lines: inCurrency(tables.lines, currency, ['amount_minor', 'balance_minor']),
    statements: inCurrency(tables.statements, currency, ['opening_minor', 'closing_minor']),
  };
}
