// Finds the families in which a run may differ from an earlier result.

import { type Relation, sql, timestamp, unionAll } from '../../core/sql.js';
import { together } from '../../core/together.js';
import type { Session } from '../../duckdb/session.js';
import type { StepContext } from '../../steps/step.js';
import type { Checkpoint } from '../../store/checkpoints.js';
import { choicesThatDiffer, keysOfChosen } from '../rules/choices.js';
import { FEEDS } from '../rules/deliveries.js';
import { restatedAround } from '../rules/exports/order-life.js';
import { betweenCutoffs, familiesOf, keysOf, MAX_HOPS } from '../rules/families.js';
import type { ReconcileSettings } from '../settings.js';
import { deliveryCount, feedDeliveries, isShopExport } from '../stored/deliveries.js';
import { linkingIn } from '../stored/layers.js';
import { LinkIndex, linksOfLinking } from '../stored/links.js';
import { keysMatchedDifferently, linkingOf } from '../stored/matches.js';
import type { Base } from './base.js';

type Context = StepContext<ReconcileSettings>;

export interface Touched {
  /** The `key` of every record in those families. */
  keys: Relation;
  /** The unchanged files that have any part in them. */
  files: Checkpoint[];
}

/** The keys of the unchanged files' records that the two cutoffs may judge differently. */
async function keysBetweenCutoffs(
  { home, run }: Context,
  index: LinkIndex,
  { layer, kept }: Base,
): Promise<Relation[]> {
  const [one, other] = [BigInt(layer.facts.cutoff), BigInt(run.request.settings.cutoff)];
  if (one === other) return [];
  const late = await index.reaching(kept, timestamp(one < other ? one : other));
  const keys: Relation[] = [];
  for (const feed of FEEDS.filter((each) => late.some(({ tables }) => each in tables))) {
    keys.push(keysOf(betweenCutoffs(await feedDeliveries(home, late, feed), one, other), feed));
  }
  if (kept.some(isShopExport)) {
    const orders = await feedDeliveries(home, kept.filter(isShopExport), 'order');
    keys.push(keysOf(restatedAround(orders, one, other), 'order'));
  }
  return keys;
}

/** The keys of the records that changed files, matches or choices, or the moved cutoff, touch. */
async function changedKeys(context: Context, index: LinkIndex, base: Base): Promise<Relation> {
  const { home, run } = context;
  const { layer, added, removed } = base;
  return unionAll([
    sql`SELECT child AS key FROM ${index.linksOf([...added, ...removed])}`,
    ...(await keysBetweenCutoffs(context, index, base)),
    ...keysOfChosen(choicesThatDiffer(layer.facts.choices, run.request.settings.choices)),
    ...(await keysMatchedDifferently(home, linkingIn(home, layer), linkingOf(home, run.id))),
  ]);
}

/**
 * Nothing, if that is most of the families. A day's families lie in few of the old files. So links are followed within
 * the files that are known to have a part in them, until the index shows that no other file has.
 */
export async function findTouched(context: Context, session: Session, base: Base): Promise<Touched | undefined> {
  const { home, run } = context;
  const { layer, kept, added, removed } = base;
  const index = await LinkIndex.of(home, session, [...kept, ...added, ...removed]);
  const matched = await linksOfLinking(home, [...linkingIn(home, layer), ...linkingOf(home, run.id)]);
  const [seeds, ...held] = await together([
    session.materialize(sql`SELECT DISTINCT key FROM ${await changedKeys(context, index, base)}`),
    ...(matched.length > 0 ? [session.materialize(sql`SELECT DISTINCT * FROM ${unionAll(matched)}`)] : []),
  ]);
  const records = await session.count(seeds);
  if (records > deliveryCount([...kept, ...added]) / 2) return undefined;

  // Looking for the records that the changed files name, along with their own, mostly saves a round.
  const named = sql`SELECT parent FROM ${index.linksOf([...added, ...removed])} WHERE is_valid AND parent IS NOT NULL`;
  let keys = await session.materialize(sql`FROM ${seeds} UNION FROM ${named}`);
  let unchecked = keys;
  const near = new Set<Checkpoint>();
  for (let round = 0; round < MAX_HOPS; round++) {
    const far = kept.filter((file) => !near.has(file));
    const reached = await index.mentioning(far, unchecked);
    if (round > 0 && reached.length === 0) return { keys, files: kept.filter((file) => near.has(file)) };
    for (const file of reached) near.add(file);

    const links = unionAll([index.linksOf([...added, ...removed, ...near]), ...held]);
    const families = await familiesOf(session, sql`FROM ${links} WHERE is_valid`, keys);
    if (!families.areWhole) return undefined;
    keys = families.keys;
    unchecked = sql`FROM ${keys} WHERE hops > 0`;
  }
  return undefined;
}
