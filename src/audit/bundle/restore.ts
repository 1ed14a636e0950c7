// Puts a bundle's run back into an empty home: its tables computed afresh, and its history held against the seals.
import { basename } from 'node:path';
import { hasCode } from '../../core/errors.js';
import { jobOf } from '../../jobs/index.js';
import { recompute } from '../../runs/recompute.js';
import type { Home } from '../../store/home.js';
import { hashOfRows } from '../../store/run-seals.js';
import type { Run } from '../../store/runs.js';
import { namedSeries } from '../../store/series.js';
import { type CheckpointRecord, historySteps, partsOf, type RunHistory } from './history.js';
import { DECISIONS_ENTRY, HISTORY_ENTRY, partEntry } from './layout.js';
import type { CarriedRun, OpenBundle } from './read.js';

/** Stores the chain and the decisions, and says what does not match. */
export function restoreLog(home: Home, { chain, decisions }: OpenBundle): string[] {
  const { store } = home;
  store.transaction(() => {
    const insertEntry = 'INSERT INTO seals VALUES (@position, @kind, @subject, @content, @sealedAt, @previous, @seal)';
    for (const entry of chain) store.run(insertEntry, entry);
    const insertDecision = `
      INSERT OR IGNORE INTO decisions
      VALUES (@position, @kind, @series, @subject, @details, @by, @reason, @run, @decidedAt)`;
    for (const decision of decisions) store.run(insertDecision, decision);
  });
  const changed = home.decisions.check().filter(({ isIntact }) => !isIntact);
  return changed.map(({ position }) => `decision ${position} in ${DECISIONS_ENTRY} does not match its seal`);
}

/** Stores checkpoints under their own ids. False unless each is whole and matches its digest. */
async function restoreCheckpoints(
  home: Home,
  { entries }: OpenBundle,
  checkpoints: readonly CheckpointRecord[],
): Promise<boolean> {
  const insert = `
    INSERT OR IGNORE INTO checkpoints VALUES (@id, @key, @step, @version, @madeBy, @tables, @facts, @needs, @digest)`;
  for (const checkpoint of checkpoints) home.store.run(insert, checkpoint);
  for (const sha256 of partsOf(checkpoints)) {
    const part = entries.get(partEntry(sha256));
    if (part?.sha256 === sha256 && !home.parts.has(sha256)) await home.parts.put(part.path);
  }
  for (const { id } of checkpoints) {
    const stored = home.checkpoints.lookUp(id);
    if (!stored || !(await home.checkpoints.isIntact(stored))) return false;
  }
  return true;
}

/** Stores the checkpoints that a run owes to history, and says what does not match its seal. */
export async function restoreHistory(home: Home, bundle: OpenBundle, carried: CarriedRun): Promise<string[]> {
  const { run, entry, history } = carried;
  if (!history) return [];
  const [steps, digests] = history.results;
  const sealed = home.seals.find('rebuild', run.id) ?? entry;
  const sealedDigests = new Map(digests);
  const carriedIds = new Set(history.checkpoints.map(({ id }) => id));
  const carriedSteps = await historySteps(run);
  const isSealed =
    JSON.parse(sealed.content).results === hashOfRows(history.results) &&
    history.checkpoints.every(({ id, digest }) => sealedDigests.get(id) === digest) &&
    steps.every(([name, , id]) => !carriedSteps.includes(name) || carriedIds.has(id ?? 0)) &&
    (await restoreCheckpoints(home, bundle, history.checkpoints));
  return isSealed ? [] : [`${HISTORY_ENTRY} does not match the seal of run ${run.id}`];
}

/** A bundle of daybook 0.1.0 has no history, so its run is put back as the first of a job of its own. */
const historyOrNone = ({ run, entry, history }: CarriedRun): Omit<RunHistory, 'results' | 'checkpoints'> =>
  history ?? { series: namedSeries(run.name ?? run.id), folder: run.id, startedAt: entry.sealedAt, notices: [] };

function insertRun(home: Home, carried: CarriedRun): void {
  const { sealedAt } = carried.entry;
  const { id, job, name, version, rules, settings, files } = carried.run;
  const { series, folder, startedAt, notices } = historyOrNone(carried);
  const kept = files.map((file) => ({ ...file, path: home.evidence.pathOf(file.sha256) }));
  const inputs = kept.map(({ role, name, path }) => ({ role, name, path }));
  const request = JSON.stringify({ job, name: name ?? undefined, cwd: folder, inputs, settings });
  const insert = `
    INSERT INTO runs (id, job, series, request, version, rules, engine, owner, status, started_at, finished_at)
    VALUES (?, ?, ?, ?, ?, ?, 'direct', '', 'completed', ?, ?)`;
  home.store.transaction(() => {
    home.store.run(insert, id, job, series, request, version, JSON.stringify(rules), startedAt, sealedAt);
    home.manifests.record(id, kept, notices);
  });
}

/** Gives the run the steps that were just computed, apart from those whose checkpoints the bundle carries. */
async function adoptSteps(home: Home, { run, history }: CarriedRun, fresh: Run): Promise<void> {
  const carriedSteps = await historySteps(run);
  const copy = `
    INSERT INTO run_steps
    SELECT ?, name, position, item, status, attempts, reused, rows, checkpoint, first_at, started_at, ms
    FROM all_steps WHERE run = ?`;
  home.store.run(copy, run.id, fresh.id);
  for (const [name, , checkpoint] of history?.results[0] ?? []) {
    if (!carriedSteps.includes(name)) continue;
    home.store.run('UPDATE run_steps SET checkpoint = ? WHERE run = ? AND name = ?', checkpoint, run.id, name);
  }
}

export interface Restored {
  /** It has the versions of the rules under which it was just computed. */
  run: Run;
  /** How the history that was sealed contradicts the evidence or the decisions. */
  contradictions: string[];
}

/** Call it once the log and the run's history are restored. */
export async function restoreRun(home: Home, carried: CarriedRun, signal?: AbortSignal): Promise<Restored> {
  const { id } = carried.run;
  insertRun(home, carried);
  // In full, so that no checkpoint from the bundle stands in for work that the evidence must give.
  const fresh = await recompute(home, carried.run, { full: true, rebuilds: id, signal });
  await adoptSteps(home, carried, fresh);
  const run = home.runs.get(id);
  const { history } = await jobOf(run).audit();
  const contradictions = await home.tables
    .withSession(
      async (session) => (await history?.contradictions(home, session, { sealed: run, fresh })) ?? [],
      signal,
    )
    .catch((error) => {
      if (!hasCode(error, 'damaged')) throw error;
      return [`${HISTORY_ENTRY} lacks a part of run ${id}`];
    });
  home.runs.remove(fresh.id);
  return { run: { ...run, rules: fresh.rules }, contradictions };
}

/** From here on, the runs that are named count as intact, and nothing can be added to the home. */
export function makeReadOnly(home: Home, { file, chain, decisions }: OpenBundle, runs: readonly string[]): void {
  const closes = home.decisions.list({ kind: 'close' }).filter(({ details }) => home.parts.has(details.postings));
  home.store.markOpened({
    bundle: basename(file),
    firstEntry: chain[0]?.position ?? 1,
    decisions: decisions.map(({ position }) => position),
    closes: closes.map(({ position }) => position),
    runs: Object.fromEntries(runs.map((id) => [id, home.runSeals.hashes(id)])),
  });
}
