import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { chartOf } from '../../dist/books/chart.js';
import { summarise } from '../../dist/books/journal/summarise.js';
import { writeJournal } from '../../dist/books/journal/write.js';
import { POSTING } from '../../dist/books/postings.js';
import { relationOf } from '../../dist/core/sql.js';
import { knownSources } from '../../dist/sources/known.js';
import { scratchFolder, scratchSession } from '../support/scratch.js';

/** Two postings that move an amount between accounts, each written `role` or `role/party`. */
export function transfer(day: number, event: string, debit: string, credit: string, minor: number, rest = {}) {
  const date = `2026-01-${String(day).padStart(2, '0')}`;
  const posting = (account: string, amount_minor: number) => {
    const [role, party] = account.split(/\/(.*)/s);
    const common = { day: date, belongs_to: date, event, record: `${event}:${day}-${minor}`, currency: 'EUR' };
    return { ...common, role, party, amount_minor, ...rest };
  };
  return [posting(debit, minor), posting(credit, -minor)];
}

export const carried = (role: string, party: string | null, opening: number, closing: number, currency = 'EUR') => ({
  ...{ role, party, currency, basis: 'stated' },
  ...{ opening: BigInt(opening), closing: BigInt(closing) },
});

/** Writes the journal of a January that has these postings and carried accounts. */
export async function journalOf(postings: object[][], accounts: object[], settings = {}, title = 'Shop') {
  const session = scratchSession();
  const month = {
    ...{ period: '2026-01', firstDay: '2026-01-01', lastDay: '2026-01-31', accounts },
    postings: relationOf(POSTING, postings.flat()),
  };
  const chart = chartOf(settings, knownSources([]));
  const { journal } = await summarise(session, month as never, { chart, title });
  const folder = scratchFolder();
  await writeJournal(session, journal, folder, settings);
  return { folder, linesOf: (file: string) => readFileSync(join(folder, file), 'utf8').trimEnd().split('\n') };
}
