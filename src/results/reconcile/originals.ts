import { bankTableRequest } from '../../formats/processors/bank.js';
import { inputRequest } from '../../formats/processors/recognise.js';
import { tableRequestOf } from '../../formats/read/feed.js';
import type { LocatedRecord, SourceFile } from '../../formats/read/model.js';
import { locateRecords } from '../../formats/read/table.js';
import type { ReconcileSettings, Role } from '../../rules/reconcile/settings.js';
import type { Session } from '../../tables/session.js';

/** Where records stand in a file of any role, and their original text. The file is opened as parsing opened it. */
export function locateOriginals(
  session: Session,
  file: SourceFile & { role: Role },
  { reading: options, mappings }: ReconcileSettings,
  recordNumbers: readonly number[],
): Promise<LocatedRecord[]> {
  const { role } = file;
  if (role === 'input') return locateRecords(inputRequest({ session, file, options }), recordNumbers);
  const request = { session, file, options, mapping: mappings[role] };
  return locateRecords(
    role === 'bank' ? bankTableRequest(request) : tableRequestOf({ ...request, feed: role }),
    recordNumbers,
  );
}
