import { emptyRelation, type Relation, sql } from '../../core/sql.js';
import { together } from '../../core/together.js';
import { runStep, type StepContext, type StepWork } from '../../steps/step.js';
import type { Home } from '../../store/home.js';
import { allFeeds, type Books, exceptions, type Findings } from '../rules/books.js';
import { checkTotals } from '../rules/checks.js';
import { unmatched, withStatus } from '../rules/classify.js';
import { byFeed } from '../rules/deliveries.js';
import { withDerivedOrders } from '../rules/derived-orders.js';
import { acceptedRecords } from '../rules/identity.js';
import { orderBalances } from '../rules/orders.js';
import { explainOverflow } from '../rules/overflow.js';
import { recordsSetAsideByKind, tally } from '../rules/summary.js';
import { accounting, correctedTotals, sumOf, type Total, totalsOf } from '../rules/totals.js';
import { versionOf } from '../rules/versions.js';
import type { ReconcileSettings } from '../settings.js';
import { deliveryCounts, parsedFiles } from '../stored/deliveries.js';
import { fewFindingsOf, type Layer, type LayerFacts, RECORD } from '../stored/layers.js';
import { linkingOf } from '../stored/matches.js';
import { deliveriesBefore, deliveriesInScope, type Scope, scopeIdentity } from '../stored/scope.js';
import { hasNoUsableOrders } from '../stored/unusable-orders.js';
import { type Classified, repeatedOf } from './classify.js';
import { compact } from './compact.js';
import { eligibleInScope, stagedTables } from './stage.js';

type Context = StepContext<ReconcileSettings>;

/** Totals each order, gathers the exceptions, and checks that the books balance. Its checkpoint is a `Layer`. */
export function aggregate(context: Context, input: Classified): Promise<void> {
  return saveLayer(context, input.scope, async (work, scope, base) => {
    if (base) return saveCorrection(context, work, input, scope, base);
    return saveWhole(work, await saveFindings(context, work, input));
  });
}

/** `saveTables` saves the layer's tables, and gives the totals of the whole. */
export async function saveLayer(
  context: Context,
  scopeId: number,
  saveTables: (work: StepWork, scope: Scope, base: Layer | null) => Promise<Relation>,
): Promise<void> {
  const { home, run } = context;
  const scope: Scope = home.checkpoints.get(scopeId);
  const base: Layer | null = scope.facts.base && home.checkpoints.get(scope.facts.base.id);
  const below = base ? await compact(context, base) : [];
  const step = {
    name: 'aggregate',
    version: versionOf('aggregate'),
    dependsOn: scopeIdentity(scope),
    compress: base !== null,
  };

  await runStep(context, step, async (work): Promise<LayerFacts> => {
    const totals = await saveTables(work, scope, base);
    const lines = await work.session.all<Total>(totals);
    const files = parsedFiles(home, run.id);
    const linking = linkingOf(home, run.id);
    checkTotals(lines, deliveryCounts([...files, ...linking]));

    const rowsOf = (topic: Total['topic']): number => Number(sumOf(lines, 'records', { topic }));
    const accounts = await work.session.all(accounting(totals));
    const facts: LayerFacts = {
      cutoff: run.request.settings.cutoff,
      files: files.map((file) => file.id),
      ...(linking.length > 0 && { linking: linking.map(({ id }) => id) }),
      choices: run.request.settings.choices,
      below,
      counts: {
        orders: rowsOf('orders'),
        ledger: rowsOf('ledger'),
        exceptions: rowsOf('exceptions'),
        accounting: accounts.length,
      },
      tally: tally(lines),
      setAside: recordsSetAsideByKind(lines),
      ...(hasNoUsableOrders(lines, files) && { noUsableOrders: true }),
    };
    work.needs([...facts.files, ...linking.flatMap(({ id, needs }) => [id, ...needs]), ...facts.below]);
    return facts;
  }).catch(explainOverflow);
}

async function saveFindings(context: Context, { save }: StepWork, input: Classified): Promise<Books> {
  const { checkpoints } = context.home;
  const classified = (table: string): Promise<Relation> => checkpoints.read(checkpoints.get(input.classified), table);
  const eligible = await eligibleInScope(context, input);
  const repeated = await repeatedOf(context, input);
  const records = byFeed((feed) => acceptedRecords(eligible[feed], repeated[feed]));
  const refunds = await classified('refunds');
  const leftovers = {
    refused: await stagedTables(context, input, 'refused'),
    repeated,
    unmatchedCaptures: await classified('unmatched_captures'),
    unmatchedRefunds: unmatched(refunds),
    overRefunded: await classified('over_refunded'),
  };
  const captures = withStatus(records.capture, leftovers.unmatchedCaptures);
  const [orders, flagged, amended] = await together([
    save('orders', orderBalances(records.order, captures, refunds)),
    save('exceptions', exceptions(leftovers)),
    save(
      'repeated',
      allFeeds((feed) => leftovers.repeated[feed]),
    ),
  ]);
  return {
    cutoff: BigInt(context.run.request.settings.cutoff),
    deliveries: await deliveriesInScope(context, checkpoints.get(input.scope)),
    orders,
    exceptions: flagged,
    repeated: amended,
  };
}

async function saveWhole({ save }: StepWork, books: Books): Promise<Relation> {
  await save('superseded', emptyRelation(RECORD));
  return save('totals', totalsOf(books));
}

/** Those of some records that have findings. An order has its balance, and most other records have none. */
const withFindings = (records: Relation, found: Omit<Findings, 'orders'>): Relation => sql`
  FROM ${records} WHERE source = 'order'
  UNION SELECT source, record_id FROM ${found.exceptions}
  UNION SELECT source, record_id FROM ${found.repeated}`;

/** Gives the totals that the recomputed families had in the base, and saves which of their records had findings. */
async function asInBase(home: Home, { session, save }: StepWork, scope: Scope, base: Layer): Promise<Relation> {
  const deliveries = await deliveriesBefore(home, scope);
  const recomputed = await session.materialize(
    allFeeds((feed) => sql`SELECT DISTINCT record_id FROM ${deliveries[feed]}`),
  );
  const found = await fewFindingsOf(home, session, base, recomputed);
  const books = withDerivedOrders({ cutoff: BigInt(base.facts.cutoff), deliveries, ...found });
  const [totals] = await together([
    session.materialize(totalsOf(books)),
    save('superseded', withFindings(recomputed, found)),
  ]);
  return totals;
}

/** Takes the recomputed families' old totals out of the base's, and puts their new ones in. */
async function saveCorrection(
  context: Context,
  work: StepWork,
  input: Classified,
  scope: Scope,
  base: Layer,
): Promise<Relation> {
  const { home } = context;
  const saveOwn = async (): Promise<Relation> =>
    work.session.materialize(totalsOf(await saveFindings(context, work, input)));
  const [before, now] = await together([asInBase(home, work, scope, base), saveOwn()]);
  return work.save('totals', correctedTotals(await home.checkpoints.read(base, 'totals'), before, now));
}
