// A reconciliation's summary in a terminal.

import { cutoffInWords, monthThatEndsAt } from '../../core/plain-time.js';
import { table } from '../../core/terminal.js';
import { plural } from '../../core/words.js';
import { figureText, type Section } from '../../files/write/overview.js';
import { BUILT_IN_SOURCES } from '../../sources/built-in.js';
import type { NextStep, Outcome } from '../../steps/job.js';
import { wordsOf } from '../breaks/catalogue.js';
import type { BreakSummary } from '../breaks/stored.js';
import { describeComparison, describeDownloads, groupsTable, money, verdict } from '../breaks/text.js';
import type { ReconcileSummary } from './index.js';
import { sectionInWords, subjectInWords } from './plain-words.js';
import { reconciliationSections, shownZone } from './sections.js';

const LARGEST_NAMED = 3;

const total = (counts: Record<string, number>): number => Object.values(counts).reduce((sum, value) => sum + value, 0);

function largestNew({ largestNew: largest, new: added }: BreakSummary): string {
  const rows = largest
    .slice(0, LARGEST_NAMED)
    .map((each) => [
      subjectInWords(each, BUILT_IN_SOURCES),
      wordsOf(each.kind).title,
      money(each.amount, each.currency),
      each.currency ?? '',
    ]);
  const heading = added > rows.length ? 'Largest new breaks' : 'New breaks';
  return rows.length > 0 ? table([heading, 'What is wrong', 'Amount', ''], rows) : '';
}

function tableOf(section: Section): string {
  const { header, rows } = sectionInWords(section, BUILT_IN_SOURCES);
  const cells = rows.map((row) => row.map(figureText));
  return table(header, cells);
}

export function describeReconciliation(summary: ReconcileSummary): string[] {
  const { cutoff, orders, breaks, nothingReconciled } = summary;
  const zone = shownZone(summary);
  const opening = [
    verdict(breaks, nothingReconciled),
    `The run counted ${plural(total(orders), 'order')} as of ${cutoffInWords(cutoff, zone)}.`,
    describeComparison(breaks, breaks.comparedWith, zone),
    ...describeDownloads(breaks, zone),
  ];
  return [opening.join('\n'), largestNew(breaks), groupsTable(breaks), ...reconciliationSections(summary).map(tableOf)];
}

export function nextStepAfter(run: Outcome<ReconcileSummary> & { id: string; jobId: string }): NextStep {
  const { id, jobId, summary, notices } = run;
  const { breaks, cutoff, timezone, nothingReconciled, noUsableOrders } = summary;
  if (nothingReconciled || noUsableOrders) return { advice: 'Next, put the files right and repeat the command.' };
  if (breaks.open > 0) {
    return { advice: `Next, see what to do about the ${plural(breaks.open, 'open break')}`, command: ['breaks', id] };
  }
  const month = Date.parse(cutoff) <= Date.now() && monthThatEndsAt(cutoff, timezone);
  // A note may tell of a silent feed or a skipped file, which no break shows.
  const hasNotes = notices.length > 0;
  if (!month) return { advice: hasNotes ? 'Next, read the notes above.' : 'Nothing more needs doing for this cutoff.' };
  const advice = hasNotes ? 'Next, read the notes above, and then close the month' : 'Next, close the month';
  return { advice, command: ['close', month, '--job', jobId, '--out', month] };
}
