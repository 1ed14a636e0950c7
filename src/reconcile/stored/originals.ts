import type { Session } from '../../duckdb/session.js';
import type { LocatedRecord, SourceFile } from '../../files/read/model.js';
import { locateRecords } from '../../files/read/table.js';
import { locateBankLines } from '../../sources/banks/read.js';
import { BUILT_IN_SOURCES } from '../../sources/built-in.js';
import { tableRequestOf } from '../../sources/feeds/read.js';
import { inputRequest } from '../../sources/recognise.js';
import type { ReconcileSettings, Role } from '../settings.js';

/** Where records stand in a file of any role, and their original text. The file is opened as parsing opened it. */
export function locateOriginals(
  session: Session,
  file: SourceFile & { role: Role },
  { reading: options, mappings }: ReconcileSettings,
  recordNumbers: readonly number[],
): Promise<LocatedRecord[]> {
  const { role } = file;
  if (role === 'input') return locateRecords(inputRequest({ session, file, options }, BUILT_IN_SOURCES), recordNumbers);
  const request = { session, file, options, mapping: mappings[role] };
  if (role === 'bank') return locateBankLines(request, recordNumbers);
  return locateRecords(tableRequestOf({ ...request, feed: role }), recordNumbers);
}
