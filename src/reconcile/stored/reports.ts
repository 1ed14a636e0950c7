import { BUILT_IN_SOURCES } from '../../sources/built-in.js';
import { layoutsOf, type Report, reportOf } from '../../sources/layouts/source.js';
import type { Checkpoint } from '../../store/checkpoints.js';

/** daybook 0.1.0 stored only the ids of the report and its processor, and had only built-in reports. */
export type StoredReport = Report | Pick<Report, 'report' | 'processor'>;

/** The report that a parsed file is, if it is an export. */
export function reportIn(file: Checkpoint): Report | undefined {
  const stored = (file.facts as { export?: StoredReport }).export;
  if (!stored || 'sourceName' in stored) return stored;
  const layout = layoutsOf(BUILT_IN_SOURCES).find(({ report }) => report === stored.report);
  return layout && reportOf(layout, BUILT_IN_SOURCES);
}

/** The reports among parsed files, each once and in a fixed order. */
export function reportsAmong(files: readonly Checkpoint[]): Report[] {
  const byId = new Map(files.flatMap((file) => reportIn(file) ?? []).map((report) => [report.report, report]));
  return [...byId.values()].sort((one, other) => (one.report < other.report ? -1 : 1));
}
