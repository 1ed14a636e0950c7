import { plural } from '../../core/words.js';
import { jobOf } from '../../jobs/index.js';
import type { RunReport } from '../../runs/report.js';
import type { CommonFlags } from '../options.js';
import { commandLine, count, duration, printable, shortPath, style } from '../text.js';

const NOTICES_SHOWN = 10;

function describeNotices({ id, notices }: RunReport, flags: CommonFlags): string {
  const lines = notices.slice(0, NOTICES_SHOWN).map((notice) => `${style('yellow', 'Note:')} ${printable(notice)}`);
  const hidden = notices.length - lines.length;
  if (hidden > 0)
    lines.push(`To read the ${plural(hidden, 'other note')} too: ${commandLine(flags, 'show', id, '--json')}`);
  return lines.join('\n');
}

function describeRun({ id, files, steps, ms, engine }: RunReport): string {
  const reused = steps.filter((step) => step.reused).length;
  const reuse = reused === 0 ? '' : `, and reused ${count(reused)} of ${plural(steps.length, 'step')}`;
  return `Run ${id} read ${plural(files.length, 'file')} in ${duration(ms ?? 0)} on the ${engine} engine${reuse}.`;
}

function describeJob({ jobId, name, isNewJob, cutoff }: RunReport): string {
  const job = printable(jobId);
  const newJob = name === null ? `Job: ${job}, a new one. To name a job, give --name.` : `Job: ${job}, a new one.`;
  const line = isNewJob ? newJob : `Job: ${job}, continued.`;
  const isFuture = cutoff !== null && Date.parse(cutoff) > Date.now();
  return isFuture ? `${line}\nThe cutoff is in the future, so this run is not the job's current result.` : line;
}

function describeWhere({ id, out, counts }: RunReport, flags: CommonFlags): string {
  if (out) return `Results: ${printable(shortPath(out))} (${Object.keys(counts).join(', ')})`;
  return `The results are kept in daybook's home. To write them to a folder: ${commandLine(flags, 'export', id, '--out', 'results')}`;
}

function describeWhatNext(report: RunReport, flags: CommonFlags): string {
  const { advice = '', command } = jobOf(report).nextStep?.(report) ?? {};
  return command ? printable(`${advice}: ${commandLine(flags, ...command)}`) : advice;
}

/** A completed run, for a person. It opens with the verdict, and ends with the next thing to do. */
export function describeResults(report: RunReport, flags: CommonFlags, details: string[] = []): string[] {
  return [
    ...jobOf(report).describe(report.summary),
    describeNotices(report, flags),
    ...details,
    [describeJob(report), describeRun(report), `Seal: ${report.seal}`].join('\n'),
    [describeWhere(report, flags), describeWhatNext(report, flags)].filter(Boolean).join('\n'),
  ];
}
