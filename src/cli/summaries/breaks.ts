import { cutoffInWords } from '../../core/plain-time.js';
import { plural } from '../../core/words.js';
import type { ArrivalEstimate, Break, BreakList } from '../../library/breaks/list.js';
import { wordsOf } from '../../reconcile/breaks/catalogue.js';
import { describeDecided, verdictOf } from '../../reconcile/breaks/decisions/text.js';
import { hasEnded } from '../../reconcile/breaks/rules/model.js';
import { GROUPS } from '../../reconcile/breaks/rules/tally.js';
import {
  describeComparison,
  describeSuggestion,
  groupsTable,
  money,
  verdict,
  versionLine,
} from '../../reconcile/breaks/text.js';
import type { CommonFlags } from '../options.js';
import { commandLine, count, printable, style, table } from '../text.js';

export const BREAKS_SHOWN = 20;

export const RUN_AGAIN = 'Repeat the command that ran the job, or wait for its schedule.';

const needsAPerson = (each: Break): boolean => each.standing === 'open' && !hasEnded(each.change);

function noteOn(each: Break): string {
  const { source, parent, orderNumber, standing, change, outlook, acceptance, records, assignee, followUp } = each;
  const notes = [['open', 'accepted', 'decided'].includes(standing) ? '' : standing.replace('_', ' ')];
  notes.push(describeDecided(each));
  if (records !== null) notes.push(plural(records, 'record'));
  if (each.why && standing !== 'accepted') notes.push(each.why.slice(0, -1));
  if (source === 'dispute' && parent && !orderNumber) notes.push(`on ${parent}`);
  if (acceptance && standing === 'accepted') notes.push(`accepted by ${acceptance.by}: ${acceptance.reason}`);
  else if (acceptance && !hasEnded(change)) notes.push(`changed since ${acceptance.by} accepted it`);
  if (acceptance?.account && standing === 'accepted') notes.push(`written off to ${acceptance.account}`);
  if (assignee) notes.push(`assigned to ${assignee}`);
  if (followUp) notes.push(`follow up on ${followUp}`);
  const latest = each.notes.at(-1);
  if (latest) notes.push(`${latest.by}: ${latest.text}`);
  if (outlook) notes.push(outlook === 'expected' ? 'still expected (estimate)' : 'overdue (estimate)');
  return notes.filter(Boolean).join('; ');
}

export function breaksTable(breaks: readonly Break[]): string {
  const hasNumbers = breaks.some((each) => each.orderNumber);
  const rows = breaks.map((each) => [
    ...(hasNumbers ? [each.orderNumber ?? ''] : []),
    each.id,
    each.kind,
    money(each.amount, each.currency),
    each.currency ?? '',
    each.ageDays === null ? '' : count(each.ageDays),
    each.change,
    noteOn(each),
  ]);
  const header = ['Break', 'Kind', 'Amount', '', 'Days', 'Change', rows.some((row) => row.at(-1)) ? 'Note' : ''];
  return table(hasNumbers ? ['Order', ...header] : header, rows);
}

function suggestedOrders(breaks: readonly Break[]): string {
  const lines = breaks
    .filter((each) => needsAPerson(each) && each.suggestions.length > 0)
    .flatMap(({ id, suggestions }) => [
      `${id} may be for`,
      ...suggestions.map((each) => `  ${describeSuggestion(each)}`),
    ]);
  return lines.length > 0 ? [style('bold', 'Suggested orders'), ...lines.map(printable)].join('\n') : '';
}

function versionsToChoose(breaks: readonly Break[]): string {
  const lines = breaks
    .filter((each) => needsAPerson(each) && each.versions.length > 0)
    .flatMap(({ id, versions }) => [`${id} is one of`, ...versions.map((each) => `  ${versionLine(each)}`)]);
  return lines.length > 0 ? [style('bold', 'Conflicting versions'), ...lines.map(printable)].join('\n') : '';
}

function waitingForARun({ pending }: BreakList): string {
  if (pending.length === 0) return '';
  const lines = pending.slice(0, BREAKS_SHOWN).map((entry) => {
    const decided = `${entry.id} ${verdictOf(entry)} (${entry.by})`;
    return printable(entry.undoneBy === null ? `  ${decided}` : `  taken back: ${decided}`);
  });
  const heading = `${plural(pending.length, 'decision')} ${pending.length === 1 ? 'waits' : 'wait'} for the next run`;
  return [
    `${style('bold', heading)}. A break that is decided is no longer open, but the run's figures are from before. ${RUN_AGAIN}`,
    ...lines,
  ].join('\n');
}

/** The commands that settle the first likely match and the first conflict of a list. */
function decidingSteps({ breaks, run }: BreakList, flags: CommonFlags): string[] {
  const open = breaks.filter(needsAPerson);
  const payment = open.find(({ suggestions }) => suggestions.length > 0);
  const conflict = open.find(({ versions }) => versions.length > 0);
  const steps: string[] = [];
  if (payment?.suggestions[0]) {
    const { order, orderNumber } = payment.suggestions[0];
    const pair = [payment.id, orderNumber ?? order, '--run', run];
    steps.push(`To confirm a suggestion: ${commandLine(flags, 'match', ...pair)}`);
    steps.push(`To turn it down: ${commandLine(flags, 'reject', ...pair)}`);
  }
  if (conflict) steps.push(`To choose a version: ${commandLine(flags, 'choose', conflict.id, 'NUMBER', '--run', run)}`);
  return steps;
}

/** What each kind in the list means, and what to do about it. */
function whatToDo(breaks: readonly Break[]): string {
  const kinds = new Set(breaks.filter(needsAPerson).map(({ kind }) => kind));
  const lines = [...kinds].map((kind) => `${kind}: ${wordsOf(kind).meaning}\n  ${wordsOf(kind).remedy}`);
  return lines.length > 0 ? [style('bold', 'What to do'), ...lines].join('\n') : '';
}

const DAYS_SHOWN = 7;
const AS_GOOD_AS_COMPLETE = 0.995;

/** Rounds down, so that only a complete day shows 100%. */
const percent = (share: number): string => `${Math.floor(share * 100 + 1e-9)}%`;

function describeEstimate({ unavailable, days, historyDays }: ArrivalEstimate): string {
  if (unavailable !== null) return unavailable;
  const heading = `Late or missing? An estimate from ${historyDays} days of this job's history`;
  const filling = days.filter((day) => day.orders > 0 && day.completeness < AS_GOOD_AS_COMPLETE);
  if (filling.length === 0) return `${heading}: the recent days look complete.`;
  const rows = filling
    .slice(0, DAYS_SHOWN)
    .map((day) => [
      day.date,
      count(day.orders),
      count(day.orders - day.paid),
      percent(day.completeness),
      percent(day.chanceOfPayment),
      `${day.outlook === 'expected' ? 'still expected' : 'overdue'}${day.isBehind ? '; far fewer payments than usual' : ''}`,
    ]);
  const earlier =
    filling.length > DAYS_SHOWN ? `\nGive --json to see ${plural(filling.length - DAYS_SHOWN, 'earlier day')}.` : '';
  return `${heading}:\n${table(['Day', 'Orders', 'Unpaid', 'Complete', 'Chance of payment', ''], rows)}${earlier}`;
}

function nextSteps({ breaks, matching, tally, run }: BreakList, flags: CommonFlags): string {
  const aside = GROUPS.reduce((sum, group) => sum + tally[group], 0) - tally.open;
  const open = breaks.find(needsAPerson);
  const kinds = tally.kinds.map(({ kind }) => kind).join(', ');
  const lines = [
    breaks.length === 0 && tally.open > 0 && `No break matches. The open ones are of these kinds: ${kinds}.`,
    matching > breaks.length &&
      `These are the first ${count(breaks.length)} of ${count(matching)}. Give --limit to see more.`,
    aside > 0 && !('all' in flags) && 'Give --all to see those that are set aside, resolved or gone too.',
    open && `To trace one: ${commandLine(flags, 'explain', open.id, '--run', run)}`,
    open && `To accept it: ${commandLine(flags, 'accept', open.id, '--run', run, '--reason', 'WHY')}`,
  ];
  return lines.flatMap((line) => (line ? [printable(line)] : [])).join('\n');
}

export function describeBreakList(list: BreakList, flags: CommonFlags): string[] {
  const whose = list.job === null ? `run ${list.run}` : `run ${list.run} of job ${printable(list.job)}`;
  const zone = list.offset ?? list.timezone;
  const opening = [
    verdict(list.tally, list.nothingReconciled),
    `This is ${whose}, as of ${cutoffInWords(list.cutoff, zone)}.`,
    describeComparison(list.tally, list.comparedWith, zone),
  ];
  return [
    opening.join('\n'),
    waitingForARun(list),
    groupsTable(list.tally),
    list.breaks.length > 0 ? breaksTable(list.breaks) : '',
    suggestedOrders(list.breaks),
    versionsToChoose(list.breaks),
    whatToDo(list.breaks),
    list.estimate ? describeEstimate(list.estimate) : '',
    [nextSteps(list, flags), ...decidingSteps(list, flags).map(printable)].filter(Boolean).join('\n'),
  ];
}
