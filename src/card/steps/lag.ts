import { sql } from '../../core/sql.js';
import { together } from '../../core/together.js';
import { runStep, type StepContext, type StepDefinition } from '../../steps/step.js';
import { inputRows, type Parsed, parsedFiles } from '../results/input.js';
import { checkAdjustments, LAG_PROMISES } from '../rules/checks.js';
import { lagAdjustments, lagCurve, sampleOf } from '../rules/lag.js';
import { type CurveSummary, summarizeAdjustments, summarizeCurve } from '../rules/lag-summary.js';
import { CARD_RULES, type LagSettings } from '../rules/settings.js';

/** Learns how soon each series' transactions arrive. */
export async function learnLagCurve(context: StepContext<LagSettings>, inputId: number): Promise<number> {
  const { home, run } = context;
  const { settings } = run.request;
  const input: Parsed = home.checkpoints.get(inputId);
  const panels = parsedFiles(home, run.id, 'panel');
  const dependsOn = { input: input.key, panels: panels.map(({ key }) => key), settings };
  // Many series make millions of cells, and keeping them in order on several threads holds a gigabyte back.
  const step: StepDefinition = { name: 'curve', version: CARD_RULES, dependsOn, threads: 'one' };
  const curve = await runStep(context, step, async ({ session, save }) => {
    const rows = await inputRows(home, input);
    const panel = settings.hasPanel ? await home.checkpoints.read(panels, 'rows') : undefined;
    const { latest } = await session.one<{ latest: string | null }>(
      sql`SELECT max(file_day)::VARCHAR AS latest FROM ${rows}`,
    );
    const cells = lagCurve(sampleOf(rows, sql`${latest}::DATE`, panel, settings), settings);
    const saved = await save('curve', cells);
    return summarizeCurve(session, saved, latest, settings);
  });
  return curve.id;
}

/** Gives each row the factor of its cell in the curve. */
export async function adjustForLag(
  context: StepContext<LagSettings>,
  ids: { input: number; curve: number },
): Promise<void> {
  const { home, run } = context;
  const { settings } = run.request;
  const input: Parsed = home.checkpoints.get(ids.input);
  const curve = home.checkpoints.get<CurveSummary>(ids.curve);
  await runStep(context, { name: 'adjust', version: CARD_RULES, dependsOn: curve.key }, async ({ session, save }) => {
    const rows = await inputRows(home, input);
    const cells = await home.checkpoints.read(curve, 'curve');
    const adjustments = await save(
      'adjustments',
      lagAdjustments(rows, cells, sql`${curve.facts.latest}::DATE`, settings),
    );
    // The check pairs rows by their place, which takes one thread.
    const [, summary] = await together([
      session.alongside((own) => checkAdjustments(own, rows, adjustments, LAG_PROMISES)),
      summarizeAdjustments(session, rows, adjustments, settings),
    ]);
    return summary;
  });
}
