import { InputError, InvariantError } from '../core/errors.js';
import type { ExecuteOptions } from '../runs/execute.js';
import type { RunReport } from '../runs/report.js';
import type { JobOptions } from '../runs/run-job.js';
import { noticesFor, withCellsOnlyAtTerminal } from './cells.js';
import { interruptible } from './interrupt.js';
import type { CommonFlags, JobFlags } from './options.js';
import { progressView } from './progress.js';
import { describeResults } from './summaries/index.js';
import { commandLine, print, printNote } from './text.js';

// Not "retry", which would read the run's own copy of the bad file again.
const AFTER_BAD_INPUT =
  'Nothing was published. Once it is fixed, repeat the original command. Finished steps are reused.';

export function howToContinue(flags: CommonFlags, run: string, isBadInput: boolean): string {
  if (isBadInput) return AFTER_BAD_INPUT;
  return `Continue with: ${commandLine(flags, 'retry', run)}`;
}

/** Runs a job with progress and Ctrl-C. Its failure says how to continue. */
export async function withProgress<Report>(
  flags: JobFlags,
  job: (options: JobOptions) => Promise<Report>,
): Promise<Report> {
  const { homePath } = await import('../store/home.js');
  const view = await progressView();
  let run: string | undefined;
  try {
    return await interruptible((signal) =>
      job({
        home: homePath(flags.home),
        name: flags.name,
        out: flags.out,
        format: flags.format,
        full: flags.full,
        engine: engineChoice(flags),
        signal,
        onStart: (id) => {
          run = id;
        },
        onProgress: view.update,
        onNotice: view.notice,
      }).catch(withCellsOnlyAtTerminal),
    );
  } catch (error) {
    if (run && error instanceof Error && !(error instanceof InvariantError)) {
      error.message += `\n${howToContinue(flags, run, error instanceof InputError)}`;
    }
    throw error;
  } finally {
    view.close();
  }
}

/** The library reads `DAYBOOK_ENGINE` itself. Only the default, with neither given, may fall back to direct. */
function engineChoice({ engine }: JobFlags): ExecuteOptions['engine'] {
  return engine ?? (process.env.DAYBOOK_ENGINE ? undefined : 'auto');
}

export function printResults(flags: CommonFlags, report: RunReport): void {
  // Programs get only counts on stdout, but whoever reads their log must still hear of these.
  if (flags.json) for (const notice of noticesFor(process.stderr, report)) printNote(notice);
  const shown = { ...report, notices: noticesFor(process.stdout, report) };
  print(flags, { ...report.counts, run: report.id }, () => describeResults(shown, flags));
}

/** What most job commands do: run, then print the summary. */
export async function runAndPrint(
  flags: JobFlags,
  job: (options: JobOptions) => Promise<RunReport>,
): Promise<RunReport> {
  const report = await withProgress(flags, job);
  printResults(flags, report);
  return report;
}
