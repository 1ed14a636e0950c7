import { type Relation, sql, unionAll } from '../../core/sql.js';
import { runStep, type StepContext, type StepWork } from '../../steps/step.js';
import type { Checkpoint } from '../../store/checkpoints.js';
import { match } from '../matching/step.js';
import { choicesThatDiffer, keysOfChosen } from '../rules/choices.js';
import { byFeed, FEEDS, type Feed } from '../rules/deliveries.js';
import { restatedAround } from '../rules/exports/order-life.js';
import { betweenCutoffs, deliveriesOf, familiesOf, keysOf } from '../rules/families.js';
import { versionOf } from '../rules/versions.js';
import type { ReconcileSettings } from '../settings.js';
import {
  allDeliveries,
  deliveryCount,
  feedDeliveries,
  isExport,
  isShopExport,
  parsedFiles,
} from '../stored/deliveries.js';
import { linkingIn } from '../stored/layers.js';
import { linksOf } from '../stored/links.js';
import { keysMatchedDifferently, linkingOf } from '../stored/matches.js';
import type { Scope } from '../stored/scope.js';
import { type Base, chooseBase } from './base.js';

/**
 * Finds what this run must compute: everything, or only the families that differ from an earlier result. Matching comes
 * first, since its links join families.
 */
export async function findScope(context: StepContext<ReconcileSettings>): Promise<number> {
  await match(context);
  const files = parsedFiles(context.home, context.run.id);
  const linking = linkingOf(context.home, context.run.id);
  const dependsOn = {
    files: files.map((file) => file.key).sort(),
    cutoff: context.run.request.settings.cutoff,
    choices: context.run.request.settings.choices,
    matched: linking[0] && [linking[0].tables.matches, linking[0].tables.capture],
  };
  const step = { name: 'scope', version: versionOf('scope'), dependsOn, compress: true };

  const scope: Scope = await runStep(context, step, async (work) => {
    const base = await chooseBase(context, files);
    const touched = base && (await touchedKeys(context, work, base));
    if (!base || !touched) return { base: null };
    // What the two match steps deliver is taken like a file that has changed.
    const changed = {
      added: [...base.added, ...linking],
      removed: [...base.removed, ...linkingIn(context.home, base.layer)],
    };
    await saveFamilies(context, work, { ...base, ...changed }, touched);
    work.needs([base.layer.id, ...base.layer.needs]);
    return { base: { id: base.layer.id, key: base.layer.key } };
  });
  return scope.id;
}

/** The keys of the families that changed files, matches or choices or the moved cutoff touch, unless that is most of them. */
async function touchedKeys(
  { home, run }: StepContext<ReconcileSettings>,
  { session }: StepWork,
  { layer, kept, added, removed }: Base,
): Promise<Relation | undefined> {
  const cutoffs = [BigInt(layer.facts.cutoff), BigInt(run.request.settings.cutoff)] as const;
  const changed = await allDeliveries(home, [...added, ...removed]);
  const unchanged = await allDeliveries(home, kept);
  const touched = byFeed((feed) => unionAll([changed[feed], betweenCutoffs(unchanged[feed], ...cutoffs)]));
  if (kept.some(isShopExport)) {
    const restated = restatedAround(await feedDeliveries(home, kept.filter(isShopExport), 'order'), ...cutoffs);
    touched.order = unionAll([touched.order, restated]);
  }
  const [before, now] = [linkingIn(home, layer), linkingOf(home, run.id)];
  const chosen = keysOfChosen(choicesThatDiffer(layer.facts.choices, run.request.settings.choices));
  const seeds = await session.materialize(
    unionAll([keysOf(touched), ...chosen, ...(await keysMatchedDifferently(home, before, now))]),
  );
  const { records } = await session.one<{ records: bigint }>(sql`SELECT count(DISTINCT key) AS records FROM ${seeds}`);
  if (records > deliveryCount([...kept, ...added]) / 2) return undefined;
  const links = await linksOf(home, session, [...kept, ...added, ...removed, ...before, ...now]);
  const { keys, areWhole } = await familiesOf(session, sql`FROM ${links} WHERE is_valid`, seeds);
  return areWhole ? keys : undefined;
}

async function saveFamilies(context: StepContext, work: StepWork, base: Base, touched: Relation): Promise<void> {
  for (const feed of FEEDS) {
    const files = { ...base, kept: await filesHolding(context, work, { touched, files: base.kept, feed }) };
    const marked: Relation[] = [];
    for (const change of ['kept', 'added', 'removed'] as const) {
      const deliveries = await feedDeliveries(context.home, files[change], feed);
      marked.push(sql`SELECT *, ${change} AS change FROM ${deliveries}`);
    }
    await work.save(feed, deliveriesOf(unionAll(marked), feed, touched));
  }
}

/** A day touches few of the old files. Their ids tell which, so that the others' columns need not be read. */
async function filesHolding(
  { home }: StepContext,
  { session }: StepWork,
  { files, feed, touched }: { files: readonly Checkpoint[]; feed: Feed; touched: Relation },
): Promise<Checkpoint[]> {
  const feeding = files.filter((file) => feed in file.tables);
  if (feeding.length === 0) return [];
  const rows = await home.checkpoints.readNumbered(feeding, feed, { columnsDiffer: feeding.some(isExport) });
  const holders = await session.all<{ piece: number }>(
    sql`SELECT DISTINCT piece FROM ${deliveriesOf(rows, feed, touched)}`,
  );
  const pieces = new Set(holders.map(({ piece }) => piece));
  return feeding.filter((_file, piece) => pieces.has(piece));
}
