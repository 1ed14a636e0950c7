import { cutoffInZone } from '../../core/time.js';
import type { Attachment } from '../../files/write/output.js';
import type { Section } from '../../files/write/overview.js';
import type { Chart } from '../../files/write/plot.js';
import type { ReportPage } from '../../files/write/report-page.js';
import type { Outcome } from '../../steps/job.js';
import type { Home } from '../../store/home.js';
import type { Run } from '../../store/runs.js';
import { STANDING_TITLES, wordsOf } from '../breaks/catalogue.js';
import { EXCUSED_STANDINGS } from '../breaks/rules/excuses/model.js';
import { type BreakFacts, type BreakSummary, storedBreaks } from '../breaks/stored.js';
import { atStake, describeDownloads } from '../breaks/text.js';
import type { ReconcileSummary } from './index.js';
import { asOf, reconciliationSections } from './sections.js';

// More would not leave room for their names.
const KINDS_DRAWN = 4;

function largestBreaks({ largest, summary }: BreakFacts): Section {
  return {
    title: largest.length < summary.open ? `The ${largest.length} largest open breaks` : 'Open breaks',
    header: ['Break', 'Kind', 'Currency', 'Amount', 'Days', 'Change'],
    rows: largest.map(({ id, orderNumber, kind, currency, amount, ageDays, change }) => [
      orderNumber ? `${orderNumber} (${id})` : id,
      wordsOf(kind).title,
      currency ?? '',
      amount === null || currency === null ? '' : { minor: BigInt(amount), currency },
      ageDays ?? '',
      change,
    ]),
  };
}

const remedies = ({ kinds }: BreakSummary): Section => ({
  title: 'What to do',
  header: ['Kind', 'Open', 'What to do'],
  rows: kinds.map(({ kind, breaks }) => [wordsOf(kind).title, breaks, wordsOf(kind).remedy]),
});

function notYetProblems(summary: BreakSummary): Section[] {
  const standings = EXCUSED_STANDINGS.filter((standing) => summary[standing] > 0);
  const currencies = [...new Set(standings.flatMap((standing) => Object.keys(summary.money[standing])))].sort();
  const rows = standings.map((standing) => [
    STANDING_TITLES[standing],
    summary[standing],
    ...currencies.map((currency) => ({ minor: BigInt(summary.money[standing][currency] ?? 0), currency })),
  ]);
  return rows.length > 0
    ? [{ title: 'Counted, and not open', header: ['Standing', 'Count', ...currencies], rows }]
    : [];
}

function breakCharts({ open, ages, kinds }: BreakSummary): Chart[] {
  const bars = (title: string, caption: string, counts: [string, number][]): Chart => ({
    kind: 'bars',
    title,
    caption,
    labels: counts.map(([label]) => label),
    series: [{ name: 'Open breaks', values: counts.map(([, count]) => count) }],
  });
  if (open === 0) return [];
  const commonest = kinds.toSorted((a, b) => b.breaks - a.breaks).slice(0, KINDS_DRAWN);
  return [
    bars(
      'Open breaks by age',
      'Days from the event to the cutoff.',
      ages.map((age) => [age.label, age.breaks]),
    ),
    bars(
      'Open breaks by kind',
      'The commonest kinds.',
      commonest.map((each) => [each.kind, each.breaks]),
    ),
  ];
}

function pageOf(home: Home, run: Run, { summary, counts, notices }: Outcome<ReconcileSummary>): ReportPage {
  const breaks = storedBreaks(home, run.id).facts;
  const { open, comparedWith, resolved, gone } = breaks.summary;
  const sections = reconciliationSections(summary);
  const changes = [
    { label: 'New', figure: breaks.summary.new },
    { label: 'Resolved', figure: resolved },
    ...(gone > 0 ? [{ label: 'Gone from the inputs', figure: gone }] : []),
  ];
  return {
    title: run.request.name === undefined ? 'Reconciliation' : `Reconciliation: ${run.request.name}`,
    lead: [
      asOf(summary),
      ...[atStake(breaks.summary)].filter(Boolean),
      ...describeDownloads(summary.breaks),
      ...(comparedWith ? [`Breaks are compared with ${cutoffInZone(comparedWith, summary.timezone)}.`] : []),
    ],
    headlines: [
      { label: 'Orders', figure: counts.orders ?? 0 },
      { label: 'Paid in full', figure: summary.orders.paid ?? 0 },
      { label: 'Open breaks', figure: open },
      ...(comparedWith ? changes : []),
    ],
    sections: [
      ...sections.slice(0, 1),
      largestBreaks(breaks),
      remedies(breaks.summary),
      ...notYetProblems(summary.breaks),
      ...sections.slice(1),
    ],
    charts: breakCharts(breaks.summary),
    notes: notices,
    proof: {
      Run: `${run.id}, by daybook ${run.version}`,
      Seal: home.runSeals.printed(run.id),
      'To recompute it from the stored evidence': `daybook replay ${run.id}`,
    },
  };
}

/** The page to send to someone who will not open the tables. */
export function reconciliationReport(home: Home, run: Run, outcome: Outcome<ReconcileSummary>): Attachment {
  return {
    name: 'report.html',
    async render() {
      const { reportPage } = await import('../../files/write/report-page.js');
      return reportPage(pageOf(home, run, outcome));
    },
  };
}
