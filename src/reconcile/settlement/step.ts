import { InputError, invariant } from '../../core/errors.js';
import { type Relation, sql } from '../../core/sql.js';
import type { Report } from '../../sources/layouts/source.js';
import { type RevisingWork, revising } from '../../steps/revised-tables.js';
import { runStep, type StepContext, type StepWork } from '../../steps/step.js';
import { type BankFacts, processorGaps, reconcileBank } from '../bank/reconcile.js';
import { type Gap, gapRows } from '../bank/rules/gaps/gap.js';
import { bankOf, isStatement } from '../bank/stored.js';
import { FEEDS } from '../rules/deliveries.js';
import { checkOverlaps } from '../rules/exports/coverage.js';
import { DESTINATIONS } from '../rules/exports/entries.js';
import { rowsSetAside } from '../rules/exports/set-aside.js';
import { mayHaveUnlinkedTwins, refuseUnlinkedTwins } from '../rules/exports/unlinked.js';
import { explainOverflow } from '../rules/overflow.js';
import { versionOf } from '../rules/versions.js';
import type { ReconcileSettings } from '../settings.js';
import { isExport, type ParsedFile, type ParseFacts, parsedFiles } from '../stored/deliveries.js';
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
  const { home } = context;
  const { session, save } = work;
  const cutoff = BigInt(context.run.request.settings.cutoff);
  const reports = reportsAmong(files);
  const moved = movements(await entriesOf(home, files, DESTINATIONS), reports, cutoff);
  const sums = await session.materialize(movementSums(moved));
  await checkAgainstLedger(session, sums);
  const lines = await session.materialize(batched(sums));
  const batches = await save('settlement', sql`FROM ${settlement(lines, reports)} ORDER BY ALL NULLS FIRST`);
  const otherRows = await entriesOf(home, files, ['aside']);
  const steps = await session.materialize(disputeSteps(otherRows, reports, cutoff));
  const disputed = disputes(steps, await entriesOf(home, files, ['capture']), await entriesOf(home, files, ['order']));
  await save('disputes', sql`FROM ${disputed} ORDER BY ALL NULLS FIRST`);

  const aside = await session.materialize(rowsSetAside(otherRows, cutoff));
  const { rows } = await session.one<{ rows: bigint }>(sql`SELECT coalesce(sum(deliveries), 0) AS rows FROM ${aside}`);
  const listed = files.reduce((sum, file) => sum + (file.tables.aside?.rows ?? 0), 0);
  invariant(Number(rows) === listed, 'each row that is set aside is listed once');

  const { gaps: bankGaps, ...atBank } = await settleAtBank(context, work, files, { lines, batches });
  const gaps = [...bankGaps, ...(await gapsInExports(context, work, files))];
  if (gaps.length > 0) await save('gaps', gapRows(gaps));
  return {
    setAside: await countsBy(session, aside, 'kind'),
    batches: await countsBy(session, batches, 'status'),
    settled: await settledMoney(session, batches),
    ...atBank,
  };
}

async function gapsInExports({ home, run }: Context, { session }: StepWork, files: ParsedFile[]): Promise<Gap[]> {
  const stating = files.filter((file) => reportIn(file)?.statesBalance);
  if (stating.length === 0) return [];
  return processorGaps(session, await entriesOf(home, stating, DESTINATIONS), run.request.settings);
}

async function settleAtBank(
  { home, run }: Context,
  work: RevisingWork,
  files: readonly ParsedFile[],
  { lines, batches }: { lines: Relation; batches: Relation },
): Promise<Pick<SettlementFacts, keyof BankFacts | 'deposits' | 'notices'> & { gaps: Gap[] }> {
  if (!files.some(isStatement)) return { gaps: [], notices: [] };
  const { settings } = run.request;
  const bank = await bankOf(
    home,
    work.session,
    files,
    home.manifests.files(run.id).map(({ name }) => name),
  );
  const { deposits, ...facts } = await reconcileBank(work, bank, payouts(lines, batches, settings.timezone), settings);
  const counts = await countsBy(work.session, deposits, 'status');
  const hasNoPayout = files.some(isExport) && Object.keys(counts).length === 0;
  const notices = hasNoPayout ? ['The exports show no payout to look for at the bank.'] : [];
  return { ...facts, deposits: counts, notices };
}
