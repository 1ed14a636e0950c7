import { InputError, invariant } from '../../core/errors.js';
import { type Relation, sql } from '../../core/sql.js';
import { together } from '../../core/together.js';
import type { Report } from '../../sources/layouts/source.js';
import { type RevisingWork, revising } from '../../steps/revised-tables.js';
import { runStep, type StepContext, type StepWork } from '../../steps/step.js';
import { type BankFacts, processorGaps, reconcileBank } from '../bank/reconcile.js';
import { type Gap, gapRows } from '../bank/rules/gaps/gap.js';
import { type Bank, bankOf, isStatement } from '../bank/stored.js';
import { FEEDS } from '../rules/deliveries.js';
import { checkOverlaps } from '../rules/exports/coverage.js';
import { DESTINATIONS } from '../rules/exports/entries.js';
import { rowsSetAside } from '../rules/exports/set-aside.js';
import { mayHaveUnlinkedTwins, refuseUnlinkedTwins } from '../rules/exports/unlinked.js';
import { explainOverflow } from '../rules/overflow.js';
import { versionOf } from '../rules/versions.js';
import type { ReconcileSettings } from '../settings.js';
import { isExport, type ParsedFile, type ParseFacts, parsedFiles } from '../stored/deliveries.js';
import { mergeSmallExports } from '../stored/merged.js';
import { reportIn, reportsAmong } from '../stored/reports.js';
import { batched, payouts, settlement } from './rules/batches.js';
import { checkAgainstLedger } from './rules/checks.js';
import { disputeSteps, disputes } from './rules/disputes.js';
import { movementSums, movements } from './rules/movements.js';
import { countsBy, settledMoney } from './rules/summary.js';
import { entriesOf, type SettlementFacts } from './stored.js';

type Context = StepContext<ReconcileSettings>;
type NamedExport = NonNullable<ParseFacts['export']> & Report & { file: string };

/**
 * Totals each batch, and reconciles the bank. A batch cuts across families, so this reads the whole history; but it
 * stores only a row for each batch, payout and dispute, and for each bank line that is new or has changed.
 */
export async function settle(context: Context): Promise<void> {
  const { cutoff, timezone, bankWindow } = context.run.request.settings;
  const files = parsedFiles(context.home, context.run.id);
  const exports = exportsAmong(context, files);
  const spans = exports.flatMap(({ spans, ...report }) => spans.map((span) => ({ ...report, ...span })));
  checkOverlaps(
    spans,
    files.some(({ tables }) => 'order' in tables),
  );
  checkSomeRows(exports);
  await mergeSmallExports(context, files);
  const dependsOn = { files: files.map((file) => file.key).sort(), cutoff, timezone, bankWindow };
  const step = { name: 'settle', version: versionOf('settle'), dependsOn, compress: true };
  await runStep(context, step, async (work) => {
    if (mayHaveUnlinkedTwins(spans)) {
      await refuseUnlinkedTwins(work.session, await entriesOf(context.home, files, FEEDS), spans);
    }
    return settleFiles(context, await revising(context, step, work), files);
  }).catch(explainOverflow);
}

const exportsAmong = ({ home, run }: Context, files: readonly ParsedFile[]): NamedExport[] =>
  home.manifests.files(run.id).flatMap(({ name, position }) => {
    const file = files[position];
    const report = file && reportIn(file);
    return report && file.facts.export ? [{ ...file.facts.export, ...report, file: name }] : [];
  });

function checkSomeRows(exports: readonly NamedExport[]): void {
  const [first] = exports;
  if (!first || exports.some(({ rows }) => rows > 0)) return;
  throw new InputError({
    code: 'no_recognised_rows',
    at: { file: first.file },
    problem: `it has a header and no rows${exports.length > 1 ? ', like every other export' : ''}`,
    remedy: 'Check the dates and filters of the download.',
  });
}

async function settleFiles(context: Context, work: RevisingWork, files: ParsedFile[]): Promise<SettlementFacts> {
  const [{ gaps: bankGaps, ...ofBatches }, setAside, exportGaps] = await together([
    settleBatches(context, work, files),
    countRowsSetAside(context, work, files),
    gapsInExports(context, work, files),
    saveDisputes(context, work, files),
  ]);
  const gaps = [...bankGaps, ...exportGaps];
  if (gaps.length > 0) await work.save('gaps', gapRows(gaps));
  return { setAside, ...ofBatches };
}

async function settleBatches(
  context: Context,
  work: RevisingWork,
  files: readonly ParsedFile[],
): Promise<Omit<SettlementFacts, 'setAside'> & { gaps: Gap[] }> {
  const { home, run } = context;
  const { session } = work;
  const names = home.manifests.files(run.id).map(({ name }) => name);
  const [{ lines, batches }, bank] = await together([
    saveBatches(context, work, files),
    files.some(isStatement) ? bankOf(home, session, files, names) : Promise.resolve(undefined),
  ]);
  const sent = payouts(lines, batches, run.request.settings.timezone);
  const [atBank, counts, settled] = await together([
    bank ? settleAtBank(context, work, files, { bank, sent }) : Promise.resolve({ gaps: [], notices: [] }),
    countsBy(session, batches, 'status'),
    settledMoney(session, batches),
  ]);
  return { batches: counts, settled, ...atBank };
}

async function saveBatches(
  { home, run }: Context,
  { session, save }: StepWork,
  files: readonly ParsedFile[],
): Promise<Record<'lines' | 'batches', Relation>> {
  const reports = reportsAmong(files);
  const moved = movements(await entriesOf(home, files, DESTINATIONS), reports, BigInt(run.request.settings.cutoff));
  const sums = await session.materialize(movementSums(moved));
  await checkAgainstLedger(session, sums);
  const lines = await session.materialize(batched(sums));
  const batches = await save('settlement', sql`FROM ${settlement(lines, reports)} ORDER BY ALL NULLS FIRST`);
  return { lines, batches };
}

async function saveDisputes({ home, run }: Context, { session, save }: StepWork, files: ParsedFile[]): Promise<void> {
  const cutoff = BigInt(run.request.settings.cutoff);
  const steps = await session.materialize(
    disputeSteps(await entriesOf(home, files, ['aside']), reportsAmong(files), cutoff),
  );
  const disputed = disputes(steps, await entriesOf(home, files, ['capture']), await entriesOf(home, files, ['order']));
  await save('disputes', sql`FROM ${disputed} ORDER BY ALL NULLS FIRST`);
}

async function countRowsSetAside(
  { home, run }: Context,
  { session }: StepWork,
  files: ParsedFile[],
): Promise<SettlementFacts['setAside']> {
  const cutoff = BigInt(run.request.settings.cutoff);
  const aside = await session.materialize(rowsSetAside(await entriesOf(home, files, ['aside']), cutoff));
  const { rows } = await session.one<{ rows: bigint }>(sql`SELECT coalesce(sum(deliveries), 0) AS rows FROM ${aside}`);
  const listed = files.reduce((sum, file) => sum + (file.tables.aside?.rows ?? 0), 0);
  invariant(Number(rows) === listed, 'each row that is set aside is listed once');
  return countsBy(session, aside, 'kind');
}

async function gapsInExports({ home, run }: Context, { session }: StepWork, files: ParsedFile[]): Promise<Gap[]> {
  const stating = files.filter((file) => reportIn(file)?.statesBalance);
  if (stating.length === 0) return [];
  return processorGaps(session, await entriesOf(home, stating, DESTINATIONS), run.request.settings);
}

async function settleAtBank(
  { run }: Context,
  work: RevisingWork,
  files: readonly ParsedFile[],
  { bank, sent }: { bank: Bank; sent: Relation },
): Promise<Pick<SettlementFacts, keyof BankFacts | 'deposits' | 'notices'> & { gaps: Gap[] }> {
  const { deposits, ...facts } = await reconcileBank(work, bank, sent, run.request.settings);
  const counts = await countsBy(work.session, deposits, 'status');
  const hasNoPayout = files.some(isExport) && Object.keys(counts).length === 0;
  const notices = hasNoPayout ? ['The exports show no payout to look for at the bank.'] : [];
  return { ...facts, deposits: counts, notices };
}
