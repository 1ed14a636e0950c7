import { join } from 'node:path';
import { monthInWords } from '../core/plain-time.js';
import type { Session } from '../duckdb/session.js';
import { writeCsv } from '../files/write/text.js';
import { shopOf } from '../reconcile/results/report-basis.js';
import { knownSources } from '../sources/known.js';
import type { Home } from '../store/home.js';
import { chartOf } from './chart.js';
import { summarise } from './journal/summarise.js';
import { writeJournal } from './journal/write.js';
import type { ClosedMonth } from './month.js';
import type { BookSettings } from './options.js';
import { writePack } from './pack/write.js';

/** Writes a closed month's journal and its accountant's pack into a folder. The same month gives the same bytes. */
export async function writeBooks(
  home: Home,
  session: Session,
  month: ClosedMonth,
  folder: string,
  settings: BookSettings,
): Promise<void> {
  const sources = knownSources(month.run.request.settings.layouts);
  const chart = chartOf(settings, sources);
  const title = `${shopOf(month.run)}: ${monthInWords(month.period)}`;
  const { journal, traced } = await summarise(session, month, { chart, title });
  await writeJournal(session, journal, folder, settings);
  await writeCsv(session, traced, join(folder, 'postings.csv'));
  await writePack({ home, session, month, journal, chart, sources }, folder);
}
