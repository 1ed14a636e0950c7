import { formatMoney } from '../../../core/currencies.js';
import { groupedBy } from '../../../core/groups.js';
import { integers, type Relation, sql, unionAll, withAllColumns } from '../../../core/sql.js';
import { formatInstant } from '../../../core/time.js';
import type { Home } from '../../../store/home.js';
import type { Run } from '../../../store/runs.js';
import { STATEMENT, VERSION } from '../../rules/choices.js';
import { eligible, FEEDS, type Feed } from '../../rules/deliveries.js';
import { DETAILED_DELIVERY } from '../../rules/exports/entries.js';
import type { ReconcileSettings } from '../../settings.js';
import { parsedFiles } from '../../stored/deliveries.js';

/** What some of a record's rows say, where others say something else. */
export interface RecordVersion {
  /** From 1, in the order received. `choose` takes it. */
  number: number;
  /** The order or capture that it names. */
  parent: string | null;
  currency: string;
  /** Minor units, as text. */
  amount: string;
  /** ISO 8601, in UTC. */
  postedAt: string;
  /** The files that have it. */
  files: string[];
}

/** A version with the hashes by which a choice knows it and its deliveries. */
export interface StoredVersion extends RecordVersion {
  version: string;
  statements: string[];
}

type VersionRow = Omit<StoredVersion, 'number' | 'postedAt' | 'files'> & {
  id: string;
  micros: bigint;
  positions: number[];
};

export function describeVersion({ parent, currency, amount, postedAt }: RecordVersion): string {
  return `${formatMoney(BigInt(amount), currency)} ${currency}${parent === null ? '' : ` for ${parent}`} at ${postedAt}`;
}

async function versionRows(home: Home, run: Run, feed: Feed, records: string[]): Promise<Relation[]> {
  const having = [...parsedFiles(home, run.id).entries()].filter(([, { tables }]) => feed in tables);
  if (records.length === 0 || having.length === 0) return [];
  const [positions, files] = [having.map(([position]) => position), having.map(([, file]) => file)];
  const rows = await home.checkpoints.readNumbered(files, feed, { columnsDiffer: true });
  const cutoff = BigInt((run.request.settings as ReconcileSettings).cutoff);
  const versions = sql`
    SELECT ${feed} || ':' || record_id AS id, ${VERSION} AS version, coalesce(parent_id, order_ref) AS parent, currency,
      amount_minor::VARCHAR AS amount, epoch_us(posted_at) AS micros, min(received_at) AS received_at,
      list_sort(list(DISTINCT ${STATEMENT})) AS statements,
      list_sort(list(DISTINCT ${integers(positions)}[piece + 1]::INTEGER)) AS positions
    FROM ${eligible(withAllColumns(rows, DETAILED_DELIVERY), cutoff)}
    WHERE record_id IN (SELECT unnest(${records}::VARCHAR[])) GROUP BY ALL`;
  return [versions];
}

/** The versions that a run's files have of some records, by ids such as `order:1001`. */
export async function versionsOf(
  home: Home,
  run: Run,
  ids: readonly string[],
  signal?: AbortSignal,
): Promise<Map<string, StoredVersion[]>> {
  const parts: Relation[] = [];
  for (const feed of FEEDS) {
    const records = ids.filter((id) => id.startsWith(`${feed}:`)).map((id) => id.slice(feed.length + 1));
    parts.push(...(await versionRows(home, run, feed, records)));
  }
  if (parts.length === 0) return new Map();

  const query = sql`SELECT * EXCLUDE received_at FROM ${unionAll(parts)} ORDER BY received_at, positions, version`;
  const rows = await home.tables.withSession((session) => session.all<VersionRow>(query), signal);
  const names = home.manifests.files(run.id).map(({ name }) => name);
  const asVersion = ({ id: _id, micros, positions, ...same }: VersionRow, index: number): StoredVersion => ({
    number: index + 1,
    ...same,
    postedAt: formatInstant(micros),
    files: positions.flatMap((position) => names[position] ?? []),
  });
  return new Map([...groupedBy(rows, ({ id }) => [id])].map(([id, own]) => [id, own.map(asVersion)]));
}

export const withoutHashes = ({ version: _version, statements: _statements, ...shown }: StoredVersion): RecordVersion =>
  shown;
