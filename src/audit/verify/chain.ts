import { setImmediate } from 'node:timers/promises';
import { type Home, STORE_FILE } from '../../store/home.js';
import type { Opened } from '../../store/opened.js';
import type { RunCondition } from '../../store/run-seals.js';
import { BEFORE_FIRST_SEAL, isSound, type SealEntry } from '../../store/seals.js';
import { type Damage, REPAIR, RESTORE } from './damage.js';

/** The chain, and what it must account for, as of one moment. */
export interface History {
  entries: SealEntry[];
  issued: number;
  runs: { id: string; isSealable: number }[];
  decisions: ReturnType<Home['decisions']['check']>;
  /** A home that was opened from a bundle holds only some of what its chain names. */
  opened?: Opened | undefined;
}

export const historyOf = (home: Home): History =>
  home.store.snapshot(() => ({
    entries: home.seals.all(),
    issued: home.seals.issued(),
    runs: home.store.all("SELECT id, status = 'completed' AND rebuilds IS NULL AS isSealable FROM runs"),
    decisions: home.decisions.check(),
    opened: home.store.opened,
  }));

export const subjectsOf = ({ entries }: History, kind: SealEntry['kind']): Set<string> =>
  new Set(entries.filter((entry) => entry.kind === kind).map((entry) => entry.subject));

const unrepairable = (kind: Damage['kind'], subject: string | number, problem: string): Damage => ({
  kind,
  subject: String(subject),
  problem,
  remedy: RESTORE,
});

function missingEntries(from: number, to: number): Damage {
  const which = from === to ? `entry ${from} is` : `entries ${from} to ${to} are`;
  return unrepairable('chain', from, `${which} missing from the chain of seals`);
}

/** SQLite takes an empty file for a new database, in which all would seem well. */
export function* emptinessDamage(home: Home): Generator<Damage> {
  const hasEvidence = home.evidence.list().length > 0;
  const everUsed = "SELECT 1 FROM sqlite_sequence WHERE name = 'runs' UNION ALL SELECT 1 FROM pulls";
  if (hasEvidence && !home.store.get(everUsed)) {
    yield unrepairable(
      'store',
      STORE_FILE,
      'the home holds evidence, but its store has never had a run: it was emptied',
    );
  }
}

export function* chainDamage({ entries, issued, opened }: History, keptSeals: readonly string[]): Generator<Damage> {
  const first = opened && entries.find(({ position }) => position === opened.firstEntry);
  let before = { position: (opened?.firstEntry ?? 1) - 1, seal: first?.previous ?? BEFORE_FIRST_SEAL };
  for (const entry of entries) {
    const { position } = entry;
    const name = `entry ${position} of the chain (${entry.kind} ${entry.subject})`;
    if (position > before.position + 1) yield missingEntries(before.position + 1, position - 1);
    else if (entry.previous !== before.seal) yield unrepairable('chain', position, `${name} does not follow the last`);
    if (!isSound(entry)) yield unrepairable('chain', position, `${name} was changed`);
    before = entry;
  }
  if (issued > before.position) yield missingEntries(before.position + 1, issued);

  for (const seal of keptSeals.filter((kept) => !entries.some((entry) => entry.seal === kept))) {
    yield {
      kind: 'chain',
      subject: seal,
      problem: `the kept seal ${seal} is not in the chain: history was cut short or rewritten`,
      remedy: 'Check that the seal is from this home. If it is, restore a backup that was taken after it.',
    };
  }
}

const RUN_PROBLEMS: Record<Exclude<RunCondition, 'intact'>, (run: string) => Damage> = {
  unsealed: (run) => unrepairable('run', run, `run ${run} has no valid seal`),
  record_changed: (run) => unrepairable('run', run, `the record of run ${run} was changed after it was sealed`),
  results_changed: (run) => ({
    kind: 'run',
    subject: run,
    problem: `run ${run} no longer has the checkpoints that it was sealed with`,
    remedy: REPAIR,
  }),
};

export async function* runDamage(home: Home, history: History, signal?: AbortSignal): AsyncGenerator<Damage> {
  const sealed = history.opened ? new Set(Object.keys(history.opened.runs)) : subjectsOf(history, 'run');
  const accountedFor = new Set([...history.runs.map((run) => run.id), ...subjectsOf(history, 'prune')]);
  for (const run of sealed) {
    if (!accountedFor.has(run)) yield unrepairable('run', run, `run ${run} was sealed, and is gone without a prune`);
  }
  for (const { id } of history.runs.filter((run) => run.isSealable || sealed.has(run.id))) {
    await setImmediate();
    signal?.throwIfAborted();
    const condition = home.runSeals.condition(id);
    if (condition !== 'intact') yield RUN_PROBLEMS[condition](id);
  }
}

export function* decisionDamage(history: History): Generator<Damage> {
  const sealed = [...subjectsOf(history, 'acceptance'), ...subjectsOf(history, 'decision')];
  const gone = new Set(history.opened?.decisions.map(String) ?? sealed);
  for (const { position, subject, isIntact } of history.decisions) {
    gone.delete(String(position));
    if (!isIntact) yield unrepairable('decision', position, `the decision about ${subject} does not match its seal`);
  }
  for (const position of gone) yield unrepairable('decision', position, `decision ${position} was removed`);
}
