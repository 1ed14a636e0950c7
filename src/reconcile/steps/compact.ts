import { emptyRelation, type Relation, sql, unionAll } from '../../core/sql.js';
import { runStep, type StepContext } from '../../steps/step.js';
import type { Checkpoint } from '../../store/checkpoints.js';
import type { Home } from '../../store/home.js';
import { FINDINGS, recordOf } from '../rules/books.js';
import { versionOf } from '../rules/versions.js';
import { findingsIn, type Layer, RECORD } from '../stored/layers.js';

// Each layer makes the whole a little slower to read, and each merge stores its rows once more.
export const MAX_LAYERS = 30;

const rowsIn = ({ tables }: Checkpoint): number => Object.values(tables).reduce((sum, { rows }) => sum + rows, 0);

/** The depth from which merging all the layers above it rewrites the fewest rows for each layer that it saves. */
function cheapestDepth(layers: readonly Checkpoint[]): number {
  const costs = layers.slice(0, -1).map((_layer, depth) => {
    const merged = layers.slice(depth);
    return merged.reduce((sum, layer) => sum + rowsIn(layer), 0) / (merged.length - 1);
  });
  return costs.indexOf(Math.min(...costs));
}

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
  if (base.facts.below.length + 1 < MAX_LAYERS) return [...base.facts.below, base.id];

  const layers = home.checkpoints.getAll(base.facts.below);
  const depth = cheapestDepth(layers);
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
