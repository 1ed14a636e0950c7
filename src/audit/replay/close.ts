// Performs a bundled close again: its postings from the run and the earlier closes, and its files from those.
import { mkdir } from 'node:fs/promises';
import { isDeepStrictEqual } from 'node:util';
import { draftMonth } from '../../close/draft.js';
import { periodOf } from '../../close/period.js';
import { type CloseRecord, statusOf } from '../../close/periods.js';
import { postingsOf } from '../../close/stored.js';
import { hasCode } from '../../core/errors.js';
import type { Relation } from '../../core/sql.js';
import { VERSION } from '../../core/version.js';
import type { Session } from '../../duckdb/session.js';
import { compareTables, isSame, type NamedRows, type TableDifference } from '../../files/compare.js';
import type { ReconcileSettings } from '../../reconcile/settings.js';
import { type Close, closesBefore } from '../../store/closes.js';
import { hashFile } from '../../store/files.js';
import type { Home } from '../../store/home.js';
import { filesOfClose } from '../bundle/close.js';
import { CLOSE_ENTRY, CLOSE_FOLDER, partEntry } from '../bundle/layout.js';
import type { OpenBundle } from '../bundle/read.js';
import { unzip } from '../bundle/unzip.js';

/** The month that a bundle closes. */
export interface BundledClose extends CloseRecord {
  period: string;
  /** The earlier months. Their postings are taken as they were sealed: each month's own bundle checks them. */
  restsOn: string[];
  /** False if another release made the run. Only the postings and `balances.csv` are then compared. */
  areAllFilesCompared: boolean;
}

/** Another release may word or lay out the pack otherwise, which must not make a true bundle look changed. */
const isOfThisRelease = ({ run }: OpenBundle): boolean => run.version === VERSION;

export function closeIn(home: Home, { close, run }: OpenBundle): Close | undefined {
  return home.decisions
    .list({ kind: 'close' })
    .find((each) => each.position === close?.decision && each.run === run.id);
}

export function describeClose(home: Home, bundle: OpenBundle, close: Close): BundledClose {
  const record = statusOf(home, close.series, close.subject).closes.find(({ seal }) => seal === close.seal);
  const restsOn = closesBefore(home.decisions, close).map(({ subject }) => subject);
  return { period: close.subject, ...(record as CloseRecord), restsOn, areAllFilesCompared: isOfThisRelease(bundle) };
}

/** Stores the postings of the close and of those before it, and says what does not match the seals. */
export async function restorePostings(home: Home, bundle: OpenBundle): Promise<string[]> {
  const close = closeIn(home, bundle);
  if (!close) return [`${CLOSE_ENTRY} names no close of run ${bundle.run.id}`];
  const earlier = closesBefore(home.decisions, close);
  const [first = close, last] = [earlier[0], earlier.at(-1)];
  if (first.details.previous !== 0 || last?.run !== bundle.close?.earlier?.run.id) {
    return [`a close that ${close.subject} rests on is missing`];
  }
  const faults: string[] = [];
  for (const { subject, details } of [...earlier, close]) {
    const part = bundle.entries.get(partEntry(details.postings));
    if (part?.sha256 !== details.postings) faults.push(`the postings of ${subject} are missing or were changed`);
    else if (!home.parts.has(part.sha256)) await home.parts.put(part.path);
  }
  return faults;
}

async function named(session: Session, rows: Relation): Promise<NamedRows[]> {
  const count = await session.count(rows);
  return [{ name: 'postings', rows, count }];
}

/** A workbook is a zip, whose bytes depend on the version of Node. What is inside does not. */
async function contentsOf(home: Home, name: string, path: string): Promise<unknown> {
  if (!name.endsWith('.xlsx')) return hashFile(path);
  const folder = home.workspaces.scratchFile();
  await mkdir(folder);
  try {
    return [...(await unzip({ path, name }, folder, {}))].map(([entry, { sha256 }]) => [entry, sha256]);
  } catch (error) {
    if (hasCode(error, 'bad_bundle', 'bundle_too_large')) return undefined;
    throw error;
  }
}

async function otherFiles(home: Home, bundle: OpenBundle, close: Close, signal: AbortSignal): Promise<string[]> {
  const written = new Map(
    [...(await filesOfClose(home, close, { signal }))].map(([name, path]) => [CLOSE_FOLDER + name, path]),
  );
  const bundled = [...bundle.entries.keys()].filter((name) => name.startsWith(CLOSE_FOLDER));
  const differing: string[] = [];
  const compared = isOfThisRelease(bundle) ? [...written.keys(), ...bundled] : [`${CLOSE_FOLDER}balances.csv`];
  for (const name of new Set(compared)) {
    const [own, theirs] = [written.get(name), bundle.entries.get(name)?.path];
    const isAlike =
      own && theirs && isDeepStrictEqual(await contentsOf(home, name, own), await contentsOf(home, name, theirs));
    if (!isAlike) differing.push(`${name} is not what the close of ${close.subject} gives`);
  }
  return differing;
}

/** Call it once the bundle's runs and postings are restored. */
export async function replayClose(
  home: Home,
  session: Session,
  { bundle, close, limit }: { bundle: OpenBundle; close: Close; limit: number },
): Promise<{ tables: TableDifference[]; alterations: string[] }> {
  const { timezone, opening, lastDecision, cashAccounts } = close.details;
  const earlier = closesBefore(home.decisions, close);
  const draft = await draftMonth(home, session, {
    run: home.runs.get<ReconcileSettings>(close.run),
    period: periodOf(close.subject, timezone),
    ...{ earlier, opening, lastDecision },
  });
  const [sealed, computed] = [await postingsOf(home, [close]), await draft.postings()];
  const tables = await compareTables(session, await named(session, sealed), await named(session, computed), limit);
  if (!tables.every(isSame)) return { tables, alterations: [] };

  // The sealed accounts have been through JSON, which drops what is undefined.
  const hasSameAccounts = isDeepStrictEqual(JSON.parse(JSON.stringify(draft.cashAccounts)), cashAccounts);
  const alterations = hasSameAccounts
    ? await otherFiles(home, bundle, close, session.signal)
    : [`the balances that were sealed for ${close.subject} are not those that the evidence gives`];
  return { tables, alterations };
}
