// A bank statement in any format, known by its content.
import { formatMoney } from '../../core/currencies.js';
import { optionsUnder } from '../../files/mapping/mapping.js';
import { gunzipped, readHead } from '../../files/read/bytes.js';
import type { LocatedRecord, SourceFile } from '../../files/read/model.js';
import { loadStatements } from './load.js';
import type { BankLine, StatementFormat } from './model.js';
import { NO_CURRENCY } from './relations.js';
import { readStatements, type StatementOptions, statementFormatOf } from './statement-file.js';
import { mappedValue } from './table/mapping.js';
import { type BankRequest, locateTableLines, readBankTable, type StatementReading } from './table/read.js';

export type { BankRequest };

const TITLES: Record<StatementFormat, string> = {
  camt: 'a camt statement',
  mt940: 'an MT940 statement',
  ofx: 'an OFX statement',
  bai2: 'a BAI2 statement',
};

/** A file in one of the formats that banks have for statements alone. Nothing for a table. */
export async function statementFileOf({
  session,
  file,
}: Pick<BankRequest, 'session' | 'file'>): Promise<{ file: SourceFile; format: StatementFormat } | undefined> {
  const isGzipped = readHead(file.path).bytes.startsWith('\x1F\x8B');
  const path = isGzipped ? await gunzipped(session, file) : file.path;
  const format = statementFormatOf(path);
  return format && { file: { ...file, path }, format };
}

function statementOptions({ mapping, options, currency }: BankRequest): StatementOptions {
  const given = mappedValue(mapping, 'currency')?.toUpperCase() ?? currency ?? NO_CURRENCY;
  return { encoding: optionsUnder(mapping, options).encoding, currency: given };
}

export async function readBank(request: BankRequest): Promise<StatementReading> {
  const known = await statementFileOf(request);
  if (!known) return readBankTable(request);
  const loaded = await loadStatements(request.session, known.file, known.format, statementOptions(request));
  return { ...loaded, how: TITLES[known.format], unreadable: [] };
}

/** Where lines stand in their file. A whole XML file can be one line of text, so a line is given as it was read. */
export async function locateBankLines(
  request: BankRequest,
  recordNumbers: readonly number[],
): Promise<LocatedRecord[]> {
  const known = await statementFileOf(request);
  if (!known) return locateTableLines(request, recordNumbers);
  const wanted = new Set(recordNumbers);
  const found: LocatedRecord[] = [];
  let recordNumber = 0;
  for await (const { lines } of readStatements(known.file, statementOptions(request))) {
    request.session.signal.throwIfAborted();
    for (const line of lines) {
      if (wanted.has(++recordNumber)) found.push({ recordNumber, line: line.fileLine, text: describeLine(line) });
    }
    if (found.length === wanted.size) break;
  }
  return found;
}

const describeLine = ({ bookedOn, amountMinor, currency, id, text }: BankLine): string =>
  [bookedOn, formatMoney(amountMinor, currency), id, text].filter(Boolean).join(' | ');
