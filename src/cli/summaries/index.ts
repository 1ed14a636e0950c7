import { jobOf } from '../../jobs/index.js';
import type { RunReport } from '../../runs/report.js';
import type { CommonFlags } from '../options.js';
import { commandLine, count, duration, plural, printable, shortPath, style } from '../text.js';

const NOTICES_SHOWN = 10;

function describeNotices({ id, notices }: RunReport, flags: CommonFlags): string {
  const lines = notices.slice(0, NOTICES_SHOWN).map((notice) => `${style('yellow', 'Note:')} ${printable(notice)}`);
  const hidden = notices.length - lines.length;
  if (hidden > 0) lines.push(`${plural(hidden, 'more note')}: ${commandLine(flags, 'show', id, '--json')}`);
  return lines.join('\n');
}

function describeRun({ id, files, steps, ms, engine }: RunReport): string {
  const reused = steps.filter((step) => step.reused).length;
  const reuse = reused === 0 ? 'nothing was reused' : `${count(reused)} of ${plural(steps.length, 'step')} reused`;
  return `Run ${id} read ${plural(files.length, 'file')} in ${duration(ms ?? 0)} on the ${engine} engine; ${reuse}.`;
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
  return `The results are in the store. To write them out: ${commandLine(flags, 'export', id, '--out', 'results')}`;
}

function describeWhatNext(report: RunReport, flags: CommonFlags): string {
  const next = jobOf(report).nextCommand?.(report.summary);
  return next ? `${next.purpose}: ${commandLine(flags, next.command, report.id)}` : '';
}

/** A completed run, for a person. */
export function describeResults(report: RunReport, flags: CommonFlags): string[] {
  return [
    ...jobOf(report).describe(report.summary),
    describeWhatNext(report, flags),
    describeNotices(report, flags),
    [describeJob(report), describeRun(report), describeWhere(report, flags), `Seal: ${report.seal}`].join('\n'),
  ];
}
