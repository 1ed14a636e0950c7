// The parts of the report that say what it rests on: whose books, which files, and which decisions.
import { basename } from 'node:path';
import { groupDigits } from '../../core/digits.js';
import { localDayInWords, momentInWords } from '../../core/plain-time.js';
import { formatInstant } from '../../core/time.js';
import { counted } from '../../core/words.js';
import type { Section } from '../../files/write/overview.js';
import type { KnownSources } from '../../sources/layouts/source.js';
import type { Decision } from '../../store/decisions.js';
import type { Home } from '../../store/home.js';
import type { Run } from '../../store/runs.js';
import { isStatement } from '../bank/stored.js';
import { isInput } from '../breaks/decisions/inputs.js';
import { asLogged, type LoggedDecision } from '../breaks/decisions/log.js';
import { verdictOf } from '../breaks/decisions/text.js';
import { storedBreaks } from '../breaks/stored.js';
import type { ReconcileSettings } from '../settings.js';
import { type ParsedFile, parsedFiles } from '../stored/deliveries.js';
import { reportIn } from '../stored/reports.js';
import { labelInWords, subjectInWords } from './plain-words.js';

const FILES_LISTED = 60;
const DECISIONS_LISTED = 20;
const HASH_SHOWN = 16;

const KINDS_LISTED: readonly string[] = ['accept', 'match', 'reject', 'choose', 'bank_rule', 'forget'];

/** With no name for the shop or the job, the folder in which the job ran is the best that there is. */
export const shopOf = ({ request }: Run<ReconcileSettings>): string =>
  request.settings.shop ?? request.name ?? basename(request.cwd);

function readAs(file: ParsedFile | undefined, role: string): string {
  if (file && isStatement(file)) return 'Bank statement';
  const report = file && reportIn(file);
  if (report) return `${report.sourceName} ${report.isSnapshot ? 'orders' : 'report'}`;
  if (role === 'input') return 'Table';
  return role === 'capture' ? 'Payments' : `${labelInWords(role)}s`;
}

export function filesSection(home: Home, run: Run): Section {
  const files = home.manifests.files(run.id);
  const parsed = parsedFiles(home, run.id);
  const whereAllAre = `These are the last ${FILES_LISTED} of ${groupDigits(files.length)}. "daybook show ${run.id} --json" lists them all.`;
  return {
    title: 'Files that were read',
    ...(files.length > FILES_LISTED && { caption: whereAllAre }),
    header: ['File', 'Read as', 'Bytes', 'SHA-256 begins'],
    rows: files
      .slice(-FILES_LISTED)
      .map(({ name, role, position, bytes, sha256 }) => [
        name,
        readAs(parsed[position], role),
        bytes,
        sha256.slice(0, HASH_SHOWN),
      ]),
  };
}

/** The decisions that bear on a run's figures. A match counts only if it was made before the run began. */
export function decisionsBehind(home: Home, run: Run<ReconcileSettings>): LoggedDecision[] {
  const { series, finishedAt } = run;
  const upTo = storedBreaks(home, run.id).facts.lastDecision ?? home.decisions.last({ series, before: finishedAt });
  const wasApplied = (decision: Decision): boolean =>
    !isInput(decision) || decision.position <= (run.request.settings.lastDecision ?? 0);
  const inForce = home.decisions.inForce({ series, upTo });
  return asLogged(inForce.filter((decision) => KINDS_LISTED.includes(decision.kind) && wasApplied(decision)));
}

export function describeDecisionsAsOf(run: Run, decisions: readonly LoggedDecision[], zone: string): string {
  const made = momentInWords(formatInstant(BigInt(run.startedAt)), zone);
  const inForce = decisions.length === 0 ? 'no decision' : counted(decisions.length, 'decision');
  return `Decisions are as of ${made}, when this run was made with ${inForce} in force. Later ones are not shown.`;
}

function decisionInWords(decision: LoggedDecision, sources: KnownSources): string {
  if (decision.kind === 'forget') return `The file ${decision.id} no longer counts`;
  if (decision.kind === 'bank_rule') return `Bank lines that have "${decision.text}" are labelled ${decision.label}`;
  const accepted = decision.account ? `is written off to ${decision.account}` : 'is accepted';
  return `${subjectInWords({ id: decision.id }, sources)} ${verdictOf(decision) ?? accepted}`;
}

export const decisionsSection = (
  decisions: readonly LoggedDecision[],
  zone: string,
  sources: KnownSources,
): Section => ({
  title: decisions.length > DECISIONS_LISTED ? `The last ${DECISIONS_LISTED} decisions` : 'Decisions',
  header: ['Decision', 'Reason', 'By', 'On'],
  rows: decisions
    .slice(-DECISIONS_LISTED)
    .map((each) => [decisionInWords(each, sources), each.reason, each.by, localDayInWords(each.at, zone)]),
});
