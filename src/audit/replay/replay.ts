import { badOption } from '../../core/errors.js';
import { option, words } from '../../core/phrases.js';
import { cutoffText, formatInstant, parseCutoff } from '../../core/time.js';
import { VERSION } from '../../core/version.js';
import type { Session } from '../../duckdb/session.js';
import { isSame, type TableDifference } from '../../files/compare.js';
import { type Output, writeOutput } from '../../files/write/output.js';
import type { JobName } from '../../jobs/index.js';
import { jobOf, outcomeOf, replayableOutputOf } from '../../jobs/index.js';
import { type AuditOptions, checkedSeal } from '../../runs/options.js';
import { changedRules, recompute, type VersionChange } from '../../runs/recompute.js';
import { destinationOf, type OutputOptions } from '../../runs/run-job.js';
import type { NewerRule } from '../../steps/job.js';
import { Home } from '../../store/home.js';
import type { Destination } from '../../store/request.js';
import type { RunBasis } from '../../store/run-seals.js';
import type { Run } from '../../store/runs.js';
import type { DecryptionOptions } from '../bundle/age.js';
import type { BundledClose } from './close.js';
import type { GivenSeal } from './given-seal.js';
import { explainRefusal, Narrowing } from './newer-rules.js';

export interface ReplayOptions extends AuditOptions, OutputOptions, DecryptionOptions {
  /** Asks the same evidence about another moment. One with no zone is in the run's own. */
  cutoff?: string | Date | undefined;
  /** A seal that was kept elsewhere, which must be the run's own or a later one of its chain. */
  seal?: string | undefined;
  /** How many of each table's differing rows to give. Default: 20. */
  limit?: number | undefined;
  /** The most that a bundle may unpack to. Default: 200 times its size, within 64 MiB and 32 GiB. */
  maxBytes?: number | undefined;
}

export interface Replay {
  run: string;
  job: JobName;
  /** False if the rows differ under the run's own cutoff, anything was altered, or the given seal is unconnected. */
  ok: boolean;
  /** Whether every table has exactly the stored rows. */
  identical: boolean;
  /** The other cutoff that was asked about, if there was one. */
  otherCutoff: string | null;
  /** The zone in which the run's cutoffs are given. */
  timezone: string | null;
  seal: string;
  /** Null if no seal was given. */
  givenSeal: GivenSeal | null;
  /** The versions of daybook that made the run and that replayed it. */
  versions: { run: string; replay: string };
  /** The steps whose version is not the one that the run had. */
  changedRules: VersionChange[];
  /** If rows differ: the rules since the run's release that can explain it. */
  newerRules: NewerRule[];
  /** The tables, and the columns as `table.column`, that the replay has and the run had not. */
  notCompared: string[];
  /** Whether the stored rows are from a rebuild, and so no longer the bytes that the run first sealed. */
  rebuilt: boolean;
  /** What does not match the seal, or a bundle's checksums. */
  alterations: string[];
  /** `before` is what was stored, and `after` what the replay computed. */
  tables: TableDifference[];
  /** What the replay found. Null if the evidence was not there to replay. */
  summary: unknown;
  out: string | null;
  /** The close that was performed again, if this is a bundle of one. Its postings are among the `tables`. */
  close: BundledClose | null;
}

export interface Results {
  home: Home;
  run: Run;
  output: Output;
}

/** A run to replay, from a home or from a bundle. */
export interface Original {
  basis: RunBasis;
  seal: string;
  rebuilt: boolean;
  alterations: string[];
  /** Where its files are, under their hashes. Nothing if any is missing. */
  evidenceFolder: string | undefined;
  placeSeal(seal: string): Promise<GivenSeal>;
  /** Computes it under its own cutoff, along with what it owes to history. It may add to `alterations`. */
  restore?(home: Home): Promise<Run | undefined>;
  compare(session: Session, replayed: Results, narrowing: Narrowing): Promise<TableDifference[]>;
}

/** Computes the run again in a temporary home at `folder`, so that it reuses nothing and joins no job's history. */
export async function replayIn(folder: string, original: Original, options: ReplayOptions): Promise<Replay> {
  const { basis, seal, alterations, evidenceFolder } = original;
  const { signal } = options;
  const destination = destinationOf(options);
  const cutoff = otherCutoff(basis, options.cutoff);
  const givenSeal = options.seal === undefined ? null : await original.placeSeal(checkedSeal(options.seal));
  const failed: Replay = {
    run: basis.id,
    job: basis.job as JobName,
    ok: false,
    identical: false,
    otherCutoff: cutoff === undefined ? null : formatInstant(cutoff),
    timezone: (basis.settings as { timezone?: string }).timezone ?? null,
    seal,
    givenSeal,
    versions: { run: basis.version, replay: VERSION },
    changedRules: [],
    newerRules: [],
    notCompared: [],
    rebuilt: original.rebuilt,
    alterations,
    tables: [],
    summary: null,
    out: null,
    close: null,
  };
  if (evidenceFolder === undefined) return failed;

  const { ruleHistory } = await jobOf(basis).audit();
  const home = await Home.open(folder, evidenceFolder);
  try {
    if (destination) await home.publisher.check(destination);
    const settings = cutoff === undefined ? basis.settings : { ...(basis.settings as object), cutoff: String(cutoff) };
    const compute = async (): Promise<Run> =>
      (cutoff === undefined ? await original.restore?.(home) : undefined) ??
      recompute(home, { ...basis, settings }, { full: false, signal });
    const run = await compute().catch((error) => {
      throw explainRefusal(error, basis, ruleHistory);
    });
    const output = await replayableOutputOf(home, run);
    const narrowing = new Narrowing(basis, ruleHistory);
    const tables = await home.tables.withSession(
      (session) => original.compare(session, { home, run, output }, narrowing),
      signal,
    );
    if (destination) await writeTables(home, output, destination, signal);

    const differing = tables.filter((table) => !isSame(table)).map(({ table }) => table);
    const identical = differing.length === 0;
    return {
      ...failed,
      ok: alterations.length === 0 && givenSeal?.is !== 'unconnected' && (identical || cutoff !== undefined),
      identical,
      changedRules: changedRules(basis.rules, run.rules),
      newerRules: ruleHistory?.behind(basis.rules, differing, { home, run }) ?? [],
      notCompared: narrowing.leftOut,
      tables,
      summary: outcomeOf(home, run).summary,
      out: destination?.folder ?? null,
    };
  } finally {
    await home.close();
  }
}

/** No report goes with them: it would show a run and a seal that are in no chain. */
function writeTables(home: Home, output: Output, destination: Destination, signal?: AbortSignal): Promise<void> {
  return home.publisher.publish(destination, (draft) =>
    home.tables.withSession(
      (session) => writeOutput(session, { ...output, attachments: [] }, draft, destination),
      signal,
    ),
  );
}

/** Nothing if none was asked for, or if it is the run's own. */
function otherCutoff({ job, settings }: RunBasis, asked: string | Date | undefined): bigint | undefined {
  if (asked === undefined) return undefined;
  const { cutoff, timezone } = settings as { cutoff?: string; timezone?: string };
  if (cutoff === undefined) throw badOption(`a ${job} run has no cutoff`, words`Leave out ${option('cutoff')}.`);
  const moment = parseCutoff(cutoffText(asked), timezone);
  return moment === BigInt(cutoff) ? undefined : moment;
}
