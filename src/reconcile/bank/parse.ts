import { type BankRequest, readBank } from '../../sources/banks/read.js';
import type { FeedReading } from '../../sources/feeds/read.js';
import type { KnownSources } from '../../sources/layouts/source.js';
import type { TableWork } from '../../steps/step.js';
import type { BankRules } from './rules/labels.js';
import { storedLines } from './tables.js';

export interface StatementFacts extends FeedReading {
  /** If it names no currency: the symbol beside its amounts. */
  currencySymbol?: string | undefined;
}

/** Reads a bank statement of any format into its two tables. */
export async function parseStatement(
  work: TableWork,
  request: BankRequest,
  sources: KnownSources,
  rules?: BankRules,
): Promise<StatementFacts> {
  const { lines, statements, how, unreadable, notices, currencySymbol } = await readBank(request);
  await work.save('bank_lines', storedLines(lines, sources, rules));
  await work.save('bank_statements', statements);
  return { how, unreadable, notices, currencySymbol };
}
