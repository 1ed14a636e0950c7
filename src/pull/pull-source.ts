import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { DaybookError, hasCode } from '../core/errors.js';
import { parseCutoff } from '../core/time.js';
import { hashJson } from '../store/files.js';
import type { Home } from '../store/home.js';
import { waitForLock } from '../store/locks.js';
import { withoutPruning } from '../store/pruning-lock.js';
import { type PulledFile, type PullState, Pulls } from '../store/pulls.js';
import { connect } from './connect.js';
import { type Draft, isoDate, type Pulling } from './connector.js';
import { Journal } from './journal.js';
import type { PullSource } from './options.js';

export interface PullOrder {
  job: string;
  source: PullSource;
  timezone: string;
  signal: AbortSignal;
  /** Drops what the job has pulled from the source, and starts from its first day. */
  again?: boolean | undefined;
  /** A pull that began at this time or later will do. */
  freshSince?: number | undefined;
  /** A pull that is resumed reaches only as far as when it began. If that is before this time, another follows. */
  cutoff?: number | undefined;
}

/** What one call added. Records that two pulls overlap in are counted in both. */
export interface Haul {
  pages: number;
  /** How many of those an interrupted pull had fetched. */
  resumedPages: number;
  records: number;
}

/** Brings one source of a job up to date. One process does so at a time, and the others wait for it. */
export async function pullSource(home: Home, order: PullOrder): Promise<Haul> {
  const { job, source, signal, again, freshSince = Infinity, cutoff = 0 } = order;
  const key = hashJson([job, source.name]).slice(0, 16);
  const journalPath = join(home.path, 'pulls', key);
  const pulls = new Pulls(home.store, job, source.name);
  const haul = { pages: 0, resumedPages: 0, records: 0 };
  const lock = await waitForLock(home.lockPath(`pull-${key}`), 'exclusive', signal);
  try {
    if ((pulls.state()?.beganAt ?? 0) >= freshSince) return haul;
    if (again) await rm(journalPath, { force: true });
    const { fetchedAt = Infinity } = await pullOnce(home, order, { pulls, journalPath, haul });
    const through = pulls.state()?.reach?.through ?? 0;
    const isStale = haul.resumedPages > 0 && through < cutoff && cutoff <= fetchedAt;
    if (isStale) await pullOnce(home, { ...order, again: false }, { pulls, journalPath, haul });
    return haul;
  } finally {
    lock.release();
  }
}

async function pullOnce(
  home: Home,
  { source, timezone, signal, again }: PullOrder,
  { pulls, journalPath, haul }: { pulls: Pulls; journalPath: string; haul: Haul },
): Promise<Pick<Journal, 'fetchedAt'>> {
  const beganAt = Date.now();
  const connector = await connect(source, signal);
  const identity = hashJson([source.kind, connector.identity]);
  const since = 'since' in source && source.since ? Number(parseCutoff(source.since, timezone) / 1000n) : 0;
  const stored = pulls.state();
  let startsOver = again === true || stored?.identity !== identity;
  let state: PullState = stored && !startsOver ? stored : { identity, rounds: 0 };
  // Evidence in a home whose store tells of no run and no pull would look as if the store had been emptied.
  if (!stored) pulls.advance(state, [], { replacing: false });
  // An earlier first day is pulled from the start. What was pulled before stays.
  const cursor = since < (state.since ?? 0) ? undefined : state.cursor;
  const journal = new Journal(journalPath, hashJson([source, since, identity, state.rounds, cursor]));

  const commit: Pulling<unknown>['commit'] = (drafts, next, reach) =>
    withoutPruning(
      home,
      async () => {
        const rounds = state.rounds + 1;
        const nameOf = (part: string): string =>
          `pulled/${source.name}/${isoDate(reach?.through ?? beganAt)}-${part}-${rounds}`;
        const files = await keep(home, drafts, nameOf);
        state = { identity, rounds, since, cursor: next, ...(reach && { reach, beganAt }) };
        pulls.advance(state, files, { replacing: startsOver });
        startsOver = false;
        haul.records += files.reduce((sum, { records }) => sum + records, 0);
        // A source that needs no journal commits each page.
        if (!reach) haul.pages += files.length;
      },
      signal,
    );

  try {
    await connector.pull({
      cursor,
      since,
      timezone,
      journal,
      scratchFile: () => home.workspaces.scratchFile(),
      commit,
    });
    await journal.discard();
    haul.pages += journal.counts.fetched + journal.counts.resumed;
    haul.resumedPages += journal.counts.resumed;
    return journal;
  } catch (thrown) {
    const error = thrown instanceof TypeError || thrown instanceof RangeError ? misshapen(source, thrown) : thrown;
    // The kept pages may be what led to it, and would do so again in every attempt.
    if (hasCode(error, 'bad_answer')) await journal.discard();
    throw error;
  } finally {
    journal.close();
  }
}

async function keep(home: Home, drafts: readonly Draft[], nameOf: (part: string) => string): Promise<PulledFile[]> {
  const files: PulledFile[] = [];
  for (const { part, path, records } of drafts) {
    files.push({ name: nameOf(part), records, ...(await home.evidence.keep(path, { reread: true })) });
    await rm(path);
  }
  await home.evidence.sync();
  return files;
}

const misshapen = ({ name }: PullSource, cause: Error): DaybookError =>
  new DaybookError(
    {
      code: 'bad_answer',
      problem: `${name}: an answer lacks something that its API promises (${cause.message})`,
      remedy: 'Run again. If that does not help, please report it.',
    },
    { cause },
  );
