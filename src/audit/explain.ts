import { InputError } from '../core/errors.js';
import { option, words } from '../core/phrases.js';
import { type JOBS, type JobName, jobOf } from '../jobs/index.js';
import type { AuditOptions } from '../runs/options.js';
import { readableRun } from '../runs/readable-run.js';
import { listingOf, type RunListing } from '../runs/report.js';
import { readingHome } from '../runs/with-home.js';
import type { Home } from '../store/home.js';

export interface ExplainOptions extends AuditOptions {
  /** Default: the latest completed run of the most recently run job that knows the id. */
  run?: string | undefined;
}

type Audit = Awaited<ReturnType<(typeof JOBS)[JobName]['audit']>>;

/** What any job can tell of an id. Its `kind` says which. */
type Story = NonNullable<Awaited<ReturnType<Audit['explain']>>>;

export type Explanation = { id: string; run: string } & Pick<RunListing, 'job' | 'cutoff' | 'timezone' | 'offset'> &
  Story;

const JOBS_SEARCHED = 5;

/** Traces an id to the rows that it came from, and says what became of each. */
export function explain(id: string, options: ExplainOptions = {}): Promise<Explanation> {
  return readingHome(options, (home) => explainIn(home, id, options));
}

/** The same in a home that is already open, which spares a server starting DuckDB for each answer. */
export async function explainIn(home: Home, id: string, options: ExplainOptions = {}): Promise<Explanation> {
  const searched: string[] = [];
  for (const reference of options.run === undefined ? latestOfEachJob(home) : [options.run]) {
    const run = await readableRun(home, reference, options);
    const audit = await jobOf(run).audit();
    const story = await home.tables.withSession((session) => audit.explain(home, run, session, id), options.signal);
    const { job, cutoff, timezone, offset } = listingOf(run);
    if (story) return { id, run: run.id, job, cutoff, timezone, ...(offset && { offset }), ...(story as Story) };
    searched.push(run.id);
  }
  throw new InputError({
    code: 'unknown_id',
    problem: `nothing in run ${searched.join(' or ')} has the id "${id}"`,
    remedy: words`Ids are case-sensitive. Choose another run with ${option('run')}, or search with "daybook sql".`,
    remedyInApi: 'Ids are case-sensitive. Search for part of it, or choose another run.',
  });
}

function latestOfEachJob(home: Home): string[] {
  const runs = home.runs.latestOfEachSeries(JOBS_SEARCHED).map((id) => home.runs.unlessFuture(home.runs.get(id)).id);
  // With no completed run, asking for the latest says why there is nothing to explain.
  return runs.length > 0 ? runs : ['latest'];
}
