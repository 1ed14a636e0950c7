import { isDeepStrictEqual } from 'node:util';
import { type Relation, sql, timestamp, unionAll } from '../../../core/sql.js';
import type { StepContext, StepWork } from '../../../steps/step.js';
import { forgottenSince } from '../../../store/forgotten-files.js';
import type { Home } from '../../../store/home.js';
import { listingOfFiles, type Run } from '../../../store/runs.js';
import { isStatement } from '../../bank/stored.js';
import type { Books } from '../../rules/books.js';
import { columnsOf } from '../../rules/exports/entries.js';
import type { ReconcileSettings } from '../../settings.js';
import { parsedFiles } from '../../stored/deliveries.js';
import { booksOf, layerOf } from '../../stored/layers.js';
import { cutoffOf, type Earlier, resultsOf, wasKnownTo } from '../history/earlier.js';
import { hasIntactResults, isSound } from '../history/soundness.js';
import { goneBreaks, goneWithTheBank, lossBreaks, onceEach } from '../rules/losses/breaks.js';
import { goneWithTheirClaims, restingOnClaims } from '../rules/losses/claims.js';
import { LOST_RECORD } from '../rules/losses/rows.js';
import type { LossHistory } from '../rules/memory.js';
import { type LostFile, lostRecords, type StoredBreaks, tableIfAny } from '../stored.js';
import { type Departure, departureBetween, RowSearch } from './departures.js';

type Reconciliation = Run<ReconcileSettings>;

type SavedLosses = LossHistory & { lostFiles: LostFile[] | undefined };

/** A run before this one, whose records this one answers for. */
interface Witness extends Departure {
  breaks: StoredBreaks;
  /** The files whose records it had, or was still missing, and that nobody has told the job to forget. */
  answeredFor: LostFile[];
}

/** Nothing, if the run does not match its seal or is too damaged to read. */
async function witnessOf(
  home: Home,
  from: Reconciliation,
  to: Reconciliation,
  original: Run,
): Promise<Witness | undefined> {
  const breaks: StoredBreaks | undefined = home.steps.lookUp(from.id, 'breaks');
  if (!breaks) return undefined;
  const departure = departureBetween(home, from, to);
  const files = [...departure.removed, ...(breaks.facts.lostFiles ?? [])];
  if (files.length === 0) return { ...departure, breaks, answeredFor: [] };
  if (home.runSeals.condition(from.id) !== 'intact' || !(await home.checkpoints.isIntact(breaks))) return undefined;
  const hasSameFiles = departure.removed.length + departure.added.length === 0;
  if (!hasSameFiles && !(isSound(home, from) && (await hasIntactResults(home, from)))) return undefined;

  const isForgotten = forgottenSince(home, from, original.finishedAt);
  const answeredFor = files.filter((file) => !isForgotten(file)).map(({ role, name }) => ({ role, name }));
  return { ...departure, breaks, answeredFor };
}

/**
 * The job's previous run and, where that was a backfill, also the one that came nearest to this cutoff. A later day
 * that read other paths, as with `{date}`, had other files by design.
 */
async function findWitnesses(
  { home, run }: StepContext<ReconcileSettings>,
  original: Reconciliation,
): Promise<Witness[]> {
  const isNoLater = (other: Reconciliation): boolean => cutoffOf(other) <= cutoffOf(run);
  const readsTheSame = (other: Run): boolean => isDeepStrictEqual(other.request.inputs, original.request.inputs);
  const before = home.runs
    .list<ReconcileSettings>({ job: run.job, series: original.series, status: 'completed' })
    .filter((other) => other.position < original.position && wasKnownTo(original, other.finishedAt))
    // A run that repeats another does not answer for files that came after that one.
    .filter((other) => listingOfFiles(other).position <= listingOfFiles(original).position)
    .sort((one, other) => listingOfFiles(other).position - listingOfFiles(one).position);
  const latestFirst = before.filter((other) => isNoLater(other) || readsTheSame(other));
  const nearestFirst = before.filter(isNoLater).sort((one, other) => Number(cutoffOf(other) - cutoffOf(one)));

  const witnesses = new Map<string, Witness>();
  // A run that is rebuilt still knows what it had lost, though the runs before it may have been pruned.
  const own = original.id === run.id ? undefined : await witnessOf(home, original, run, original);
  if (own) return [own];
  for (const candidates of [latestFirst, nearestFirst]) {
    for (const candidate of candidates) {
      const witness = witnesses.get(candidate.id) ?? (await witnessOf(home, candidate, run, original));
      if (!witness) continue;
      witnesses.set(candidate.id, witness);
      break;
    }
  }
  return [...witnesses.values()];
}

/** What a run lacks that the job counted before. When no file has left or changed, it runs no query. */
export class Losses {
  readonly #context: StepContext<ReconcileSettings>;
  readonly #witnesses: readonly Witness[];
  readonly #vanished = new Map<string, Relation | undefined>();

  private constructor(context: StepContext<ReconcileSettings>, witnesses: readonly Witness[]) {
    this.#context = context;
    this.#witnesses = witnesses;
  }

  /** `original` is the context's run, or the run that it rebuilds. */
  static async of(context: StepContext<ReconcileSettings>, original: Reconciliation): Promise<Losses> {
    const witnesses = await findWitnesses(context, original);
    return new Losses(
      context,
      witnesses.filter(({ answeredFor }) => answeredFor.length > 0),
    );
  }

  /** JSON for all that they depend on, besides the run's own results. */
  get identity(): unknown {
    return this.#witnesses.map(({ from, breaks, removed, added, answeredFor }) => [
      // With the same files they are not read, and may be what is being rebuilt.
      removed.length + added.length > 0 && resultsOf(this.#context.home, from).map(({ key }) => key),
      breaks.tables.lost?.sha256,
      removed.map(({ name, sha256 }) => [name, sha256]),
      answeredFor,
    ]);
  }

  /** `closed` are the earlier cutoff's breaks that the run no longer has. */
  async save(work: StepWork, earlier: Earlier | undefined, closed: Relation): Promise<SavedLosses> {
    const lost = await this.#saveLost(work);
    const before = earlier?.breaks && (await tableIfAny(this.#context.home, earlier.breaks, 'losses'));
    return {
      lostFiles: lost?.files,
      losses: lost && (await work.save('losses', sql`FROM ${lost.breaks} ORDER BY subject`)),
      earlierLosses: before && (await work.save('earlier_losses', before)),
      gone: earlier && (await this.#saveGone(work, earlier, closed)),
    };
  }

  /** Saves the lost records, for the next run to go on looking for. Nothing, if there are none. */
  async #saveLost(work: StepWork): Promise<{ breaks: Relation; files: LostFile[] } | undefined> {
    const { home, run } = this.#context;
    const cutoff = cutoffOf(run);
    const parts: Relation[] = [];
    for (const witness of this.#witnesses) {
      const search = new RowSearch(home, work.session, witness);
      const earlier = 'lost' in witness.breaks.tables ? await lostRecords(home, witness.breaks) : undefined;
      const vanished = await this.#vanishedIn(work, witness);
      const found = [
        earlier && (await search.stillLost(earlier)),
        vanished && sql`SELECT *, ${timestamp(cutoff)} AS lost_at FROM ${vanished} WHERE is_money`,
      ];
      const names = witness.answeredFor.map(({ name }) => name);
      for (const rows of found) {
        if (rows)
          parts.push(sql`SELECT ${columnsOf(LOST_RECORD)} FROM ${rows} WHERE file IN (SELECT unnest(${names}))`);
      }
    }
    if (parts.length === 0) return undefined;

    const lost = await work.session.materialize(onceEach(unionAll(parts)));
    const files = await work.session.all<LostFile>(sql`SELECT DISTINCT role, file AS name FROM ${lost} ORDER BY ALL`);
    if (files.length === 0) return undefined;
    return { breaks: lossBreaks(await work.save('lost', sql`FROM ${lost} ORDER BY ALL`), cutoff), files };
  }

  /** Saves which of the earlier cutoff's closed breaks were not put right, but left with their rows. */
  async #saveGone(work: StepWork, earlier: Earlier, closed: Relation): Promise<Relation | undefined> {
    const { home, run } = this.#context;
    const departure = departureBetween(home, earlier.run, run);
    if (departure.removed.length === 0 || !(await hasIntactResults(home, earlier.run))) return undefined;

    const vanished = await this.#vanishedIn(work, departure);
    const hasBank = ({ id }: Run): boolean => parsedFiles(home, id).some(isStatement);
    const claimed = restingOnClaims(closed);
    const hasClaims = await work.session.hasRows(claimed);
    const before = (): Promise<Books> => booksOf(home, earlier.layer);
    const parts = [
      ...(vanished ? [goneBreaks(closed, vanished, await before())] : []),
      ...(hasClaims ? [goneWithTheirClaims(claimed, await before(), await booksOf(home, layerOf(home, run.id)))] : []),
      ...(hasBank(earlier.run) && !hasBank(run) ? [goneWithTheBank(closed)] : []),
    ];
    return parts.length > 0
      ? work.save('gone', sql`SELECT DISTINCT * FROM ${unionAll(parts)} ORDER BY ALL`)
      : undefined;
  }

  /** The previous run is mostly the earlier cutoff's too, and is searched once. */
  async #vanishedIn({ session }: StepWork, departure: Departure): Promise<Relation | undefined> {
    const { id } = departure.from;
    if (!this.#vanished.has(id))
      this.#vanished.set(id, await new RowSearch(this.#context.home, session, departure).vanished());
    return this.#vanished.get(id);
  }
}
