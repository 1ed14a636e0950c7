import { type Relation, sql, unionAll } from '../../core/sql.js';
import { runStep, type StepContext, type StepWork } from '../../steps/step.js';
import type { Checkpoint } from '../../store/checkpoints.js';
import type { Home } from '../../store/home.js';
import { type ByFeed, byFeed, byFeedInTurn, FEEDS, type Feed } from '../rules/deliveries.js';
import { restatedAround } from '../rules/exports/order-life.js';
import { betweenCutoffs, deliveriesOf, familyKeys, keysOf } from '../rules/families.js';
import { versionOf } from '../rules/versions.js';
import type { ReconcileSettings } from '../settings.js';
import {
  allDeliveries,
  DELIVERY_COLUMNS,
  deliveryCount,
  feedDeliveries,
  isExport,
  isShopExport,
  parsedFiles,
} from '../stored/deliveries.js';
import { type Base, chooseBase } from './base.js';

/**
 * What a run must compute. With a base, its tables hold the deliveries of every family that may differ from the base,
 * each marked as kept, added or removed. Without one, the run computes everything.
 */
export type Scope = Checkpoint<{
  base: { id: number; key: string } | null;
  /** Some file is an export, so deliveries have their details and the rules for exports apply. */
  isDetailed: boolean;
}>;

// Ordinary families are three hops wide. Only a long chain of conflicts is wider, and a full run is then quicker.
const MAX_HOPS = 16;

export async function findScope(context: StepContext<ReconcileSettings>): Promise<number> {
  const files = parsedFiles(context.home, context.run.id);
  const dependsOn = { files: files.map((file) => file.key).sort(), cutoff: context.run.request.settings.cutoff };
  const step = { name: 'scope', version: versionOf('scope'), dependsOn, compress: true };

  const scope: Scope = await runStep(context, step, async (work) => {
    const base = await chooseBase(context, files);
    const isDetailed = [...files, ...(base?.removed ?? [])].some(isExport);
    const touched = base && (await touchedKeys(context, work, base, isDetailed));
    if (!base || !touched) return { base: null, isDetailed: files.some(isExport) };
    await saveFamilies(context, work, base, { touched, isDetailed });
    work.needs([base.layer.id, ...base.layer.needs]);
    return { base: { id: base.layer.id, key: base.layer.key }, isDetailed };
  });
  return scope.id;
}

/** The keys of the families that changed files or the moved cutoff touch, unless that is most of them. */
async function touchedKeys(
  { home, run }: StepContext<ReconcileSettings>,
  { session }: StepWork,
  { layer, kept, added, removed }: Base,
  isDetailed: boolean,
): Promise<Relation | undefined> {
  const cutoffs = [BigInt(layer.facts.cutoff), BigInt(run.request.settings.cutoff)] as const;
  const changed = await allDeliveries(home, [...added, ...removed]);
  const unchanged = await allDeliveries(home, kept);
  const touched = byFeed((feed) => unionAll([changed[feed], betweenCutoffs(unchanged[feed], ...cutoffs)]));
  if (kept.some(isShopExport)) {
    const restated = restatedAround(await feedDeliveries(home, kept.filter(isShopExport), 'order', true), ...cutoffs);
    touched.order = unionAll([touched.order, sql`SELECT ${DELIVERY_COLUMNS} FROM ${restated}`]);
  }
  const seeds = await session.materialize(keysOf(touched));
  const { records } = await session.one<{ records: bigint }>(sql`SELECT count(DISTINCT key) AS records FROM ${seeds}`);
  if (records > deliveryCount([...kept, ...added]) / 2) return undefined;
  const deliveries = await allDeliveries(home, [...kept, ...added, ...removed], isDetailed);
  return familyKeys(session, deliveries, seeds, { maxHops: MAX_HOPS, isDetailed });
}

interface Families {
  touched: Relation;
  isDetailed: boolean;
}

async function saveFamilies(context: StepContext, work: StepWork, base: Base, families: Families): Promise<void> {
  const { touched, isDetailed } = families;
  for (const feed of FEEDS) {
    const files = { ...base, kept: await filesHolding(context, work, { ...families, files: base.kept, feed }) };
    const marked: Relation[] = [];
    for (const change of ['kept', 'added', 'removed'] as const) {
      const deliveries = await feedDeliveries(context.home, files[change], feed, isDetailed);
      marked.push(sql`SELECT *, ${change} AS change FROM ${deliveries}`);
    }
    await work.save(feed, deliveriesOf(unionAll(marked), feed, touched));
  }
}

/** A day touches few of the old files. Their ids tell which, so that the others' columns need not be read. */
async function filesHolding(
  { home }: StepContext,
  { session }: StepWork,
  { files, feed, touched, isDetailed }: Families & { files: readonly Checkpoint[]; feed: Feed },
): Promise<Checkpoint[]> {
  const feeding = files.filter((file) => feed in file.tables);
  if (feeding.length === 0) return [];
  const rows = await home.checkpoints.readNumbered(feeding, feed, { columnsDiffer: isDetailed });
  const holders = await session.all<{ piece: number }>(
    sql`SELECT DISTINCT piece FROM ${deliveriesOf(rows, feed, touched)}`,
  );
  const pieces = new Set(holders.map(({ piece }) => piece));
  return feeding.filter((_file, piece) => pieces.has(piece));
}

/** What the steps after it depend on. Two scopes for the same inputs can differ in their base. */
export const scopeIdentity = (scope: Scope): unknown => [scope.key, scope.facts.base?.key];

/** The deliveries that this run reconciles. */
export function deliveriesInScope({ home, run }: StepContext, scope: Scope): Promise<ByFeed<Relation>> {
  if (scope.facts.base) return familiesWithout(home, scope, 'removed');
  return allDeliveries(home, parsedFiles(home, run.id), scope.facts.isDetailed);
}

/** The same families, as the base had them. */
export const deliveriesBefore = (home: Home, scope: Scope): Promise<ByFeed<Relation>> =>
  familiesWithout(home, scope, 'added');

const familiesWithout = (home: Home, scope: Scope, change: string): Promise<ByFeed<Relation>> =>
  byFeedInTurn(
    async (feed) =>
      sql`SELECT * EXCLUDE change FROM ${await home.checkpoints.read(scope, feed)} WHERE change <> ${change}`,
  );
