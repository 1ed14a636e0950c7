import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { plainMoney } from '../../core/currencies.js';
import { type Relation, relationOf } from '../../core/sql.js';
import type { Session } from '../../duckdb/session.js';
import { writeCsv } from '../../files/write/text.js';
import { type BookSettings, USUAL_TAX_RATE } from '../options.js';
import { beancountJournal } from './beancount.js';
import { hledgerJournal } from './hledger.js';
import { type ImportFile, quickBooksFiles, xeroFiles } from './import-files.js';
import type { Journal } from './model.js';

const JOURNAL_LINE = {
  ...{ entry: 'VARCHAR', entry_line: 'INTEGER', date: 'DATE', description: 'VARCHAR', account: 'VARCHAR' },
  ...{ currency: 'VARCHAR', debit: 'VARCHAR', credit: 'VARCHAR', amount_minor: 'BIGINT', records: 'INTEGER' },
};

/** The rows of `journal.csv`. */
export function journalLines({ entries }: Journal): Relation {
  const rows = entries.flatMap(({ id, day, description, currency, lines }) =>
    lines.map(({ account, minor, records }, at) => ({
      ...{ entry: id, entry_line: at + 1, date: day, description, account: account.name, currency },
      debit: minor > 0n ? plainMoney(minor, currency) : null,
      credit: minor < 0n ? plainMoney(-minor, currency) : null,
      ...{ amount_minor: minor, records },
    })),
  );
  return relationOf(JOURNAL_LINE, rows);
}

async function writeImportFile(session: Session, { name, header, rows }: ImportFile, folder: string): Promise<void> {
  const schema = Object.fromEntries(header.map((_, at) => [`cell_${at}`, 'VARCHAR']));
  const objects = rows.map((cells) => Object.fromEntries(cells.map((cell, at) => [`cell_${at}`, cell])));
  await writeCsv(session, relationOf(schema, objects), join(folder, name), header);
}

/** Writes the journal in the formats that are always written, and in those that were asked for. */
export async function writeJournal(
  session: Session,
  journal: Journal,
  folder: string,
  { journal: formats = [], xeroTaxRate = USUAL_TAX_RATE }: BookSettings,
): Promise<void> {
  const importFiles = [
    ...(formats.includes('xero') ? xeroFiles(journal, xeroTaxRate) : []),
    ...(formats.includes('quickbooks') ? quickBooksFiles(journal) : []),
  ];
  await writeCsv(session, journalLines(journal), join(folder, 'journal.csv'));
  await writeFile(join(folder, 'journal.beancount'), beancountJournal(journal));
  if (formats.includes('hledger')) await writeFile(join(folder, 'journal.hledger'), hledgerJournal(journal));
  for (const file of importFiles) await writeImportFile(session, file, folder);
}
