import { stringify } from 'yaml';
import { formatMoney } from '../../formats/currencies.js';
import type { RunReport } from '../../library/report.js';
import type { ReconcileSummary } from '../../results/reconcile/index.js';
import { CHECKSUMS_ENTRY, resultEntry } from './layout.js';

function findings({ job, summary }: RunReport): unknown {
  if (job !== 'reconcile') return summary;
  const { money, ...rest } = summary as ReconcileSummary;
  const inMajorUnits = money.map(({ currency, ...totals }) => {
    const amounts = Object.entries(totals).map(([name, minor]) => [name, formatMoney(BigInt(minor), currency)]);
    return [currency, Object.fromEntries(amounts)];
  });
  return { ...rest, money: Object.fromEntries(inMajorUnits) };
}

// YAML reads well as text, and escapes whatever a file's name could use to pass for another line.
const section = (title: string, content: unknown): string =>
  `${title}\n${'-'.repeat(title.length)}\n${stringify(content, { lineWidth: 0, schema: 'failsafe', customTags: ['null', 'bool', 'int', 'float'] })}`;

/** What a bundle holds and how to check it, for a person who may not have daybook. */
export function bundleReport(report: RunReport, evidence: ReadonlyMap<string, string>): string {
  const { id, job, name, cutoff, startedAt, version, rules, seal, counts, notices } = report;
  const files = report.files.map((file) => ({ ...file, copy: evidence.get(file.sha256) }));
  const results = Object.entries(counts).map(([table, rows]) => [resultEntry(table), `${rows} rows`]);
  return [
    `daybook run ${id}\n`,
    'This bundle holds the raw input files, with any names, addresses and e-mails that are in them.\n',
    section('Run', { job, name: name ?? undefined, cutoff: cutoff ?? undefined, startedAt, version, rules, seal }),
    section('Findings', findings(report)),
    ...(notices.length > 0 ? [section('Notes', notices)] : []),
    section('Results', Object.fromEntries(results)),
    section('Evidence', files),
    section('How to check it', {
      'that no file was damaged': `sha256sum -c ${CHECKSUMS_ENTRY}`,
      'that the results follow from the evidence': 'daybook replay BUNDLE.zip',
      'that it is the run whose seal you were given': 'daybook replay BUNDLE.zip --seal SEAL',
    }),
  ].join('\n');
}
