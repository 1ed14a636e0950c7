import { cutoffInWords, withTimesInWords } from '../../core/plain-time.js';
import type { Section } from '../../files/write/overview.js';
import type { Chart } from '../../files/write/plot.js';
import type { ReportPage } from '../../files/write/report-page.js';
import { knownSources } from '../../sources/known.js';
import type { KnownSources } from '../../sources/layouts/source.js';
import type { Outcome } from '../../steps/job.js';
import type { Home } from '../../store/home.js';
import type { Run } from '../../store/runs.js';
import { STANDING_TITLES, wordsOf } from '../breaks/catalogue.js';
import { EXCUSED_STANDINGS } from '../breaks/rules/excuses/model.js';
import { type BreakFacts, type BreakSummary, storedBreaks } from '../breaks/stored.js';
import { atStake, money } from '../breaks/text.js';
import type { ReconcileSettings } from '../settings.js';
import type { ReconcileSummary } from './index.js';
import { labelInWords, sectionInWords, subjectInWords } from './plain-words.js';
import { decisionsBehind, decisionsSection, describeDecisionsAsOf, filesSection, shopOf } from './report-basis.js';
import { reconciliationSections, shownZone } from './sections.js';

const KINDS_DRAWN = 8;

function largestBreaks({ largest, summary }: BreakFacts, sources: KnownSources): Section {
  const isCompared = summary.comparedWith !== null;
  return {
    title: largest.length < summary.open ? `The ${largest.length} largest open breaks` : 'Open breaks',
    caption: 'A break is something that does not agree, and that a person must look into.',
    header: ['About', 'What is wrong', 'Currency', 'Amount', 'Days old', ...(isCompared ? ['New'] : [])],
    rows: largest.map(({ kind, currency, amount, ageDays, change, ...named }) => [
      subjectInWords(named, sources),
      wordsOf(kind).title,
      currency ?? '',
      amount === null || currency === null ? '' : { minor: BigInt(amount), currency },
      ageDays ?? '',
      ...(isCompared ? [change === 'new' ? labelInWords(change) : ''] : []),
    ]),
  };
}

const remedies = ({ kinds }: BreakSummary): Section => ({
  title: 'What to do',
  header: ['What is wrong', 'Open', 'What to do'],
  rows: kinds.map(({ kind, breaks }) => [wordsOf(kind).title, breaks, wordsOf(kind).remedy]),
});

/** A row for each currency, since a shop may have more currencies than a page has room for columns. */
function notOpen(summary: BreakSummary): Section {
  const standings = ([...EXCUSED_STANDINGS, 'young', 'small', 'accepted'] as const).filter((each) => summary[each] > 0);
  const rows = standings.flatMap((standing) => {
    const sums = Object.entries(summary.money[standing]);
    const [first = ['', ''], ...others] = sums.map(([currency, minor]) => [
      currency,
      { minor: BigInt(minor), currency },
    ]);
    return [[STANDING_TITLES[standing], summary[standing], ...first], ...others.map((sum) => ['', '', ...sum])];
  });
  return { title: 'Counted, and not open', header: ['Standing', 'Count', 'Currency', 'Amount'], rows };
}

function breakCharts({ open, ages, kinds }: BreakSummary): Chart[] {
  const ranking = (title: string, caption: string, counts: [string, number][]): Chart => ({
    kind: 'ranking',
    title,
    caption,
    labels: counts.map(([label]) => label),
    series: [{ name: 'Open breaks', values: counts.map(([, count]) => count) }],
  });
  if (open === 0) return [];
  const commonest = kinds.toSorted((a, b) => b.breaks - a.breaks).slice(0, KINDS_DRAWN);
  return [
    ranking(
      'Open breaks by age',
      'Days from the event to the cutoff.',
      ages.map((age) => [age.label, age.breaks]),
    ),
    ranking(
      'Open breaks by kind',
      'The commonest kinds.',
      commonest.map((each) => [wordsOf(each.kind).title, each.breaks]),
    ),
  ];
}

const waitingMoney = ({ downloads }: BreakSummary): string[] =>
  downloads.map(({ why, amount, currency }) => `${why} ${money(amount, currency)} ${currency} waits for the rest.`);

export function reportContent(
  home: Home,
  run: Run<ReconcileSettings>,
  { summary, counts, notices }: Outcome<ReconcileSummary>,
): ReportPage {
  const zone = shownZone(summary);
  const sources = knownSources(run.request.settings.layouts);
  const breaks = storedBreaks(home, run.id).facts;
  const { open, comparedWith, resolved, gone } = breaks.summary;
  const decisions = decisionsBehind(home, run);
  const sections = reconciliationSections(summary).map((section) => sectionInWords(section, sources));
  const changes = [
    { label: 'New', figure: breaks.summary.new },
    { label: 'Resolved', figure: resolved },
    ...(gone > 0 ? [{ label: 'Gone from the inputs', figure: gone }] : []),
  ];
  const inWords = (sentence: string): string => withTimesInWords(sentence, zone);
  return {
    title: `Reconciliation: ${shopOf(run)}`,
    lead: [
      ...(summary.nothingReconciled ? [summary.nothingReconciled] : []),
      `Orders, payments and refunds as of ${cutoffInWords(summary.cutoff, zone)}.`,
      describeDecisionsAsOf(run, decisions, zone),
      ...[atStake(breaks.summary)].filter(Boolean),
      ...waitingMoney(summary.breaks).map(inWords),
      ...(comparedWith ? [`Breaks are compared with those at ${cutoffInWords(comparedWith, zone)}.`] : []),
    ],
    headlines: [
      { label: 'Orders', figure: counts.orders ?? 0 },
      { label: 'Paid in full', figure: summary.orders.paid ?? 0 },
      { label: 'Open breaks', figure: open },
      ...(comparedWith ? changes : []),
    ],
    sections: [
      ...sections.slice(0, 1),
      largestBreaks(breaks, sources),
      remedies(breaks.summary),
      notOpen(summary.breaks),
      decisionsSection(decisions, zone, sources),
      ...sections.slice(1),
    ],
    charts: breakCharts(breaks.summary),
    notes: notices.map(inWords),
    appendix: [filesSection(home, run)],
    proof: {
      Run: `${run.id}, by daybook ${run.version}`,
      Seal: home.runSeals.printed(run.id),
      'To recompute it from the stored evidence': `daybook replay ${run.id}`,
    },
  };
}
