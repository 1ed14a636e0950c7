import { badOption, CancelledError } from '../core/errors.js';
import { together } from '../core/together.js';
import { isoTime } from '../pull/connector.js';
import { type Haul, pullSource } from '../pull/pull-source.js';
import { gapsBefore } from '../pull/pulled-inputs.js';
import { withHome } from '../runs/with-home.js';
import { Pulls } from '../store/pulls.js';
import { dayAt, startOfDay } from './calendar.js';
import { type ConfigOptions, homeFor, loadJob, type NamedJob } from './config/load.js';

export interface PullOptions extends ConfigOptions {
  /** The name of the one source to pull. Default: all. */
  source?: string | undefined;
  /** Drops what the job has pulled, and starts from the first day. */
  again?: boolean | undefined;
  /** Stops the pull. The pages that have arrived are kept. */
  signal?: AbortSignal | undefined;
}

export interface SourcePull extends Haul {
  source: string;
  /** Up to this time, in ISO 8601, the source has given all that it has. */
  through: string | null;
  /** A sentence for each thing that it could not give of the time before today. */
  gaps: string[];
  notices: string[];
}

/** Pulls the sources of a job of `daybook.yaml`, in this process, and runs nothing else. */
export async function pullJob(name: string, options: PullOptions = {}): Promise<SourcePull[]> {
  const job = loadJob(name, options);
  const { timezone } = job;
  const { again, signal = new AbortController().signal } = options;
  const cutoff = startOfDay(dayAt(Date.now(), timezone), timezone);
  const sources = chosenSources(job, options.source);
  return withHome({ home: homeFor(options) }, async (home) => {
    const pulls = sources.map(async (source): Promise<SourcePull> => {
      const haul = await pullSource(home, { job: name, source, timezone, signal, again, cutoff });
      const reach = new Pulls(home.store, name, source.name).state()?.reach;
      return {
        source: source.name,
        ...haul,
        through: reach ? isoTime(reach.through) : null,
        gaps: gapsBefore(cutoff, source.name, reach, timezone),
        notices: reach?.notices ?? [],
      };
    });
    return together(pulls).catch((error: unknown) => Promise.reject(signal.aborted ? new CancelledError() : error));
  });
}

function chosenSources({ name, pull = [] }: NamedJob, only: string | undefined): NonNullable<NamedJob['pull']> {
  if (pull.length === 0)
    throw badOption(`the job ${name} pulls nothing`, 'List its sources under "pull"; see docs/guides/pulling.md.');
  const chosen = pull.filter((source) => only === undefined || source.name === only);
  if (chosen.length > 0) return chosen;
  throw badOption(
    `the job ${name} has no source named "${only}"`,
    `It has ${pull.map((source) => source.name).join(', ')}.`,
  );
}
