import type { Session } from '../../duckdb/session.js';
import { withExactNumbers } from '../../files/read/json/exact-numbers.js';
import type { Table } from '../../files/read/model.js';
import { readTable } from '../../files/read/table.js';
import type { Batch } from '../../steps/batches.js';
import { parseAll } from '../../steps/parse/index.js';
import type { StepContext } from '../../steps/step.js';
import type { ManifestFile } from '../../store/manifests.js';
import type { Run } from '../../store/runs.js';
import { CALENDAR_PLAN, lagPlan, panelPlan, type ReadPlan, redatePlan } from '../rules/columns.js';
import { CARD_RULES, type LagSettings, type RedateSettings } from '../rules/settings.js';
import { asPoolMember, readByPlan } from './read.js';

/** Reads each input, panel and calendar on its own. A new threshold or cap therefore reads nothing again. */
export async function parseCardFiles(context: StepContext<LagSettings | RedateSettings>, batch: Batch): Promise<void> {
  const { home, run } = context;
  const options = run.request.settings.reading;

  async function read<Result>(
    session: Session,
    file: ManifestFile,
    work: (table: Table, plan: ReadPlan) => Promise<Result>,
  ): Promise<Result> {
    const plan = planFor(file, run);
    const evidence = { path: await home.evidence.open(file), name: file.name };
    const expects = Object.values(plan.fields).map(({ column }) => column);
    return readTable({ session, file: evidence, options, expects }, (table) => work(withExactNumbers(table), plan));
  }

  await parseAll(context, home.manifests.files(run.id, batch), {
    stepOf: (file) => ({
      name: 'parse',
      position: file.position,
      item: file.name,
      version: CARD_RULES,
      dependsOn: { content: file.sha256, plan: planFor(file, run), options },
    }),
    parse: ({ session, save }, file) =>
      read(session, file, (table, plan) => readByPlan(table, plan, (rows) => save('rows', rows))),
    asPoolMember: async (session, file) => (file.role === 'input' ? read(session, file, asPoolMember) : undefined),
  });
}

export function planFor({ role }: ManifestFile, { job, request: { settings } }: Run): ReadPlan {
  if (job === 'card-lag') return (role === 'panel' ? panelPlan : lagPlan)(settings as LagSettings);
  return role === 'calendar' ? CALENDAR_PLAN : redatePlan(settings as RedateSettings);
}
