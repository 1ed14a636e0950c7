import type { Session } from '../../duckdb/session.js';
import type { LocatedRecord, SourceFile } from '../../files/read/model.js';
import { locateRecords } from '../../files/read/table.js';
import { type BankRequest, locateBankLines } from '../../sources/banks/read.js';
import { tableRequestOf } from '../../sources/feeds/read.js';
import { withOwnReading } from '../../sources/own/reading.js';
import { inputRequest } from '../../sources/recognise.js';
import { readingOf, sourcesOf } from '../file-reading.js';
import type { ReconcileSettings, Role } from '../settings.js';

/** A statement, opened as parsing opened it. */
export async function statementRequestOf(
  session: Session,
  file: SourceFile & { role: Role },
  settings: ReconcileSettings,
): Promise<BankRequest> {
  const reading = readingOf(settings, file);
  const { options, mapping, bankMapping, currency } = reading;
  const request = await withOwnReading({ session, file, options, mapping }, sourcesOf(reading));
  return { ...request, mapping: request.mapping ?? bankMapping, currency };
}

/** Where records stand in a file of any role, and their original text. The file is opened as parsing opened it. */
export async function locateOriginals(
  session: Session,
  file: SourceFile & { role: Role; isStatement: boolean },
  settings: ReconcileSettings,
  recordNumbers: readonly number[],
): Promise<LocatedRecord[]> {
  if (file.isStatement) return locateBankLines(await statementRequestOf(session, file, settings), recordNumbers);
  const reading = readingOf(settings, file);
  const { role, options, mapping } = reading;
  const usual = { session, file, options, mapping };
  if (role !== 'input' && role !== 'bank')
    return locateRecords(tableRequestOf({ ...usual, feed: role }), recordNumbers);
  const sources = sourcesOf(reading);
  const request = await withOwnReading(usual, sources);
  return locateRecords(inputRequest(request, sources), recordNumbers);
}
