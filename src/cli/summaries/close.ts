import type { BalanceRow } from '../../books/month.js';
import { CAUSE_TITLES } from '../../books/words.js';
import { listOpenBreaks } from '../../close/open-breaks.js';
import type { CorrectionCount } from '../../close/rules/balances.js';
import type { ClosedPeriod, PeriodCheck, PeriodList, PeriodStatus } from '../../close/types.js';
import { formatMoney } from '../../core/currencies.js';
import { momentInWords, monthInWords } from '../../core/plain-time.js';
import { plural } from '../../core/words.js';
import { clockAt } from '../../schedule/calendar.js';
import type { CommonFlags } from '../options.js';
import { commandLine, count, printable, printableLines, shortPath, table } from '../text.js';

const FIGURES = {
  Opening: 'opening_minor',
  Sales: 'sales_minor',
  Refunds: 'refunds_minor',
  Fees: 'fees_minor',
  Disputes: 'disputes_minor',
  Other: 'other_minor',
  'Paid out': 'paid_out_minor',
  Closing: 'closing_minor',
} as const;

function describeBalances(balances: readonly BalanceRow[]): string {
  const rows = balances.map((row) => [
    row.account,
    row.currency,
    ...Object.values(FIGURES).map((column) => formatMoney(row[column], row.currency)),
  ]);
  return rows.length > 0 ? table(['Processor', 'Currency', ...Object.keys(FIGURES)], rows) : '';
}

function describeCorrections(corrections: readonly CorrectionCount[]): string {
  const rows = corrections.map(({ cause, records }) => [CAUSE_TITLES[cause], count(records)]);
  return rows.length > 0 ? table(['Corrections to earlier months', 'Records'], rows) : '';
}

const describeNotes = (notes: readonly string[]): string => notes.map((note) => `Note: ${printable(note)}`).join('\n');

const howToGive = (accounts: readonly string[], when: string): string[] =>
  accounts.map((key) => `To set that right, give ${when} the balance at its month's start: --opening ${key}=AMOUNT`);

const closeCommand = ({ period, job }: { period: string; job: string }, flags: CommonFlags): string =>
  commandLine(flags, 'close', period, '--job', job, '--out', period);

export function describeClose(closed: ClosedPeriod, flags: CommonFlags): string[] {
  const { period, by, at, timezone, openBreaks, reopened, out } = closed;
  const signed = `by ${printable(by)} on ${momentInWords(at, timezone)}`;
  const state = reopened ? `, and reopened by ${printable(reopened.by)}` : '';
  const next = out
    ? `Next, send the folder ${shortPath(out)} to your accountant. It has the pack and the journal.`
    : `Next, write the pack and the journal for your accountant: ${closeCommand(closed, flags)}`;
  return [
    `${monthInWords(period)} ${closed.isNew ? 'is now' : 'was'} closed ${signed}${state}.`,
    describeBalances(closed.balances),
    describeCorrections(closed.corrections),
    openBreaks.count > 0
      ? `It carries ${plural(openBreaks.count, 'open break')} forward, for this reason: ${printable(closed.reason)}`
      : '',
    openBreaks.count > 0 ? listOpenBreaks(openBreaks) : '',
    describeNotes([...closed.notes, ...howToGive(closed.unknownBalances, 'the next close')]),
    `Job: ${printable(closed.job)}, from run ${closed.run}.\nSeal: ${closed.seal}`,
    reopened ? 'These are the figures of a close that no longer stands.' : printable(next),
  ];
}

function checkVerdict({ period, obstacles, needsRun }: PeriodCheck): string {
  const month = monthInWords(period);
  if (obstacles.length > 0) return `${month} cannot be closed as it is.`;
  return needsRun ? `Nothing is known to stand in the way of closing ${month}.` : `${month} can be closed.`;
}

export function describeCheck(check: PeriodCheck): string[] {
  const { period, status, obstacles, needsRun, preview } = check;
  if (status === 'closed') return [`${monthInWords(period)} is closed.`];
  const unknown = preview?.openings.filter(({ role, basis }) => role === 'bank' && basis === 'unknown') ?? [];
  return [
    checkVerdict(check),
    needsRun ? `${needsRun} Closing will run the job first.` : '',
    describeBalances(preview?.balances ?? []),
    describeCorrections(preview?.corrections ?? []),
    preview && preview.openBreaks.count > 0 ? listOpenBreaks(preview.openBreaks) : '',
    describeNotes([
      ...(preview?.notes ?? []),
      ...howToGive(
        unknown.map(({ key }) => key),
        'the close',
      ),
    ]),
    ...obstacles.map(({ problem, remedy }) => printableLines(`In the way: ${problem}.\n${remedy}`)),
    obstacles.length === 0 ? 'Next, close it: repeat this command without --check.' : '',
  ];
}

export function describePeriods({ job, timezone, periods, next }: PeriodList): string[] {
  if (periods.length === 0) return [`Job ${printable(job)} has no month to close yet.`];
  const when = (at: string): string => clockAt(Date.parse(at), timezone).replace('T', ' ');
  const rows = periods.flatMap(({ period, closes }) => {
    if (closes.length === 0) return [[period, 'open']];
    return closes.flatMap(({ number, by, at, openBreaks, reason, reopened }) => [
      [
        period,
        closes.length > 1 || reopened ? `closed (${number})` : 'closed',
        by,
        when(at),
        count(openBreaks),
        reason,
      ],
      ...(reopened ? [[period, 'reopened', reopened.by, when(reopened.at), '', reopened.reason]] : []),
    ]);
  });
  return [
    `The months of job ${printable(job)}, in ${timezone}:`,
    table(['Month', 'Status', 'By', 'When', 'Open breaks', 'Reason'], rows),
    next ? `The next month to close is ${monthInWords(next)}.` : '',
  ];
}

export const describeReopening = ({ period, closes }: PeriodStatus): string[] => [
  `${monthInWords(period)} is open again. Its close is kept, and "--earlier ${closes.length}" writes those files.`,
  `Seal: ${closes.at(-1)?.reopened?.seal}`,
  'Next, put right what was wrong, and close the month again.',
];
