import { emptyRelation, type Relation, sql, unionAll } from '../../core/sql.js';
import { depthToMergeFrom, MAX_STACK } from '../../core/stacks.js';
import { runStep, type StepContext } from '../../steps/step.js';
import type { Checkpoint } from '../../store/checkpoints.js';
import type { Home } from '../../store/home.js';
import { FINDINGS, recordOf } from '../rules/books.js';
import { versionOf } from '../rules/versions.js';
import { findingsIn, type Layer, RECORD } from '../stored/layers.js';

const rowsIn = ({ tables }: Checkpoint): number => Object.values(tables).reduce((sum, { rows }) => sum + rows, 0);

/** The records that some layers supersede, as far as the layers `under` them have findings for any. */
async function stillSuperseded(home: Home, layers: Checkpoint[], under: Checkpoint[]): Promise<Relation> {
  if (under.length === 0) return emptyRelation(RECORD);
  const found: Relation[] = [];
  for (const table of FINDINGS) {
    const { source, id } = recordOf(table, sql`finding`);
    found.push(sql`SELECT ${source}, ${id} FROM ${await home.checkpoints.read(under, table)} AS finding`);
  }
  return sql`FROM ${await home.checkpoints.read(layers, 'superseded')} INTERSECT ${unionAll(found)}`;
}

/**
 * The layers for a new one to lie on, oldest first. If they are too many, the newer of them are merged into one, which
 * applies no rule again. The base itself stays as it is, since the breaks step compares the new layer with it.
 */
export async function compact(context: StepContext, base: Layer): Promise<number[]> {
  const { home } = context;
  if (base.facts.below.length + 1 < MAX_STACK) return [...base.facts.below, base.id];

  const layers = home.checkpoints.getAll(base.facts.below);
  const depth = depthToMergeFrom(layers.map(rowsIn));
  const [under, merging] = [layers.slice(0, depth), layers.slice(depth)];
  const dependsOn = layers.map(({ key }) => key);
  const step = { name: 'compact', version: versionOf('aggregate'), dependsOn, compress: true };
  const merged = await runStep(context, step, async ({ save }) => {
    const findings = await findingsIn(home, merging);
    for (const table of FINDINGS) await save(table, findings[table]);
    await save('superseded', await stillSuperseded(home, merging, under));
    return {};
  });
  return [...under.map(({ id }) => id), merged.id, base.id];
}
