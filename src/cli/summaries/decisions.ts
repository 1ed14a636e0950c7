import { plural } from '../../core/words.js';
import type { RecordVersions } from '../../library/breaks/inputs.js';
import { countAndTotal } from '../../reconcile/breaks/deciding/total.js';
import { decisionName, type LoggedDecision } from '../../reconcile/breaks/decisions/log.js';
import { verdictOf } from '../../reconcile/breaks/decisions/text.js';
import type { Break } from '../../reconcile/breaks/list/queries.js';
import { versionLine } from '../../reconcile/breaks/text.js';
import type { CommonFlags } from '../options.js';
import { commandLine, count, printable, table } from '../text.js';
import { BREAKS_SHOWN, breaksTable, RUN_AGAIN } from './breaks.js';

const FROM_THE_NEXT_RUN = `The figures and the breaks change with the job's next run. ${RUN_AGAIN}`;

function firstOf(breaks: readonly Break[]): string {
  const more = breaks.length > BREAKS_SHOWN ? `\n…and ${count(breaks.length - BREAKS_SHOWN)} more.` : '';
  return breaksTable(breaks.slice(0, BREAKS_SHOWN)) + more;
}

interface DecidingFlags extends CommonFlags {
  job?: string;
  run?: string;
}

function whichRun({ job, run }: DecidingFlags): string[] {
  if (run) return ['--run', run];
  return job ? ['--job', job] : [];
}

function howToGoOn(decisions: string, next: string, flags: DecidingFlags): string {
  const undo = commandLine(flags, 'undo', decisions, '--reason', 'WHY');
  return [`To take it back: ${undo}`, next].map(printable).join('\n');
}

export function describeAccepted(accepted: readonly Break[], flags: DecidingFlags): string[] {
  const [first, last] = [accepted[0]?.acceptance, accepted.at(-1)?.acceptance];
  const isOne = accepted.length === 1;
  const decisions = decisionName(isOne ? `${first?.decision}` : `${first?.decision}-${last?.decision}`);
  return [
    printable(`You accepted ${countAndTotal(accepted)}. ${isOne ? 'It reopens' : 'Each reopens'} if its facts change.`),
    firstOf(accepted),
    `Seal: ${last?.seal}`,
    howToGoOn(decisions, `Next, see what is still open: ${commandLine(flags, 'breaks', ...whichRun(flags))}`, flags),
  ];
}

export const describeNoted = (noted: readonly Break[]): string[] => [
  `Your note is recorded on ${plural(noted.length, 'break')}.`,
  firstOf(noted),
];

/** After a match, a rejection or a choice. */
export function describeInput(entry: LoggedDecision, flags: CommonFlags): string[] {
  return [
    printable(`It is recorded that ${entry.id} ${verdictOf(entry)}.`),
    `Seal: ${entry.seal}`,
    howToGoOn(decisionName(entry.decision), FROM_THE_NEXT_RUN, flags),
  ];
}

export function describeVersions({ run, id, versions }: RecordVersions, flags: CommonFlags): string[] {
  const lines = [`The versions of ${id}:`, ...versions.map((version) => `  ${versionLine(version)}`)];
  const next = `To choose one: ${commandLine(flags, 'choose', id, 'NUMBER', '--run', run)}`;
  return [lines.map(printable).join('\n'), printable(next)];
}

/** The details that say something to a person, each with the word that goes before it. */
const DETAILS = { account: 'written off to', assignee: 'assignee', followUp: 'follow up' };

function remarksOn(entry: LoggedDecision): string {
  const details = Object.entries(DETAILS).flatMap(([key, label]) =>
    entry[key] === undefined ? [] : `${label} ${entry[key] ?? 'none'}`,
  );
  const undone = entry.undoneBy === null ? '' : `undone by ${decisionName(entry.undoneBy)}`;
  return [verdictOf(entry), entry.reason, ...details, undone].filter(Boolean).join('; ');
}

const toTheSecond = (time: string): string => time.replace(/\.\d+/, '');

export function describeDecisionLog(log: readonly LoggedDecision[]): string[] {
  if (log.length === 0) return ['Nothing has been decided for this job.'];
  const rows = log.map((entry) => {
    const { decision, at, kind, id, by, run } = entry;
    return [decisionName(decision), toTheSecond(at), kind, id, by, run, remarksOn(entry)];
  });
  return [table(['Decision', 'When', 'Kind', 'About', 'By', 'Run', 'Reason'], rows)];
}

export function describeUndone(undone: readonly LoggedDecision[]): string[] {
  const effect = undone.some(verdictOf)
    ? FROM_THE_NEXT_RUN
    : 'The list of breaks shows it now, and the tables from the next run on.';
  return [
    `You took back ${plural(undone.length, 'decision')}.`,
    ...describeDecisionLog(undone.slice(0, BREAKS_SHOWN)),
    effect,
  ];
}
