import { literalPath, type Relation, sql } from '../../core/sql.js';
import { outputOf } from '../../jobs/index.js';
import type { Checkpoint } from '../../store/checkpoints.js';
import type { Home } from '../../store/home.js';
import type { Run } from '../../store/runs.js';

/** A run's result tables by their names, its manifest as `files`, and each step's tables as `<step>_<table>`. */
export async function viewsOf(home: Home, run: Run): Promise<Map<string, Relation>> {
  const { tables } = await outputOf(home, run);
  return new Map([
    ...(await stepViews(home, run)),
    ['files', manifestView(home, run)],
    ...tables.map(({ name, rows }) => [name, rows] as const),
  ]);
}

function manifestView(home: Home, run: Run): Relation {
  const files = home.manifests.files(run.id);
  return sql`
    SELECT unnest(${files.map((file) => file.name)}::VARCHAR[]) AS name,
      unnest(${files.map((file) => file.role)}::VARCHAR[]) AS role,
      unnest(${files.map((file) => file.sha256)}::VARCHAR[]) AS sha256,
      unnest(${files.map((file) => file.bytes)}::BIGINT[]) AS bytes`;
}

interface Pieces {
  table: string;
  checkpoints: Checkpoint[];
  /** The file or feed that each worked on. */
  items: (string | null)[];
}

async function stepViews(home: Home, run: Run): Promise<Map<string, Relation>> {
  const pieces = new Map<string, Pieces>();
  for (const step of home.steps.checkpointed(run.id)) {
    const checkpoint = home.checkpoints.get(step.checkpoint);
    for (const table of Object.keys(checkpoint.tables)) {
      const name = `${step.name}_${table}`.replaceAll('-', '_');
      const known = pieces.get(name) ?? { table, checkpoints: [], items: [] };
      known.checkpoints.push(checkpoint);
      known.items.push(step.item);
      pieces.set(name, known);
    }
  }

  const views = new Map<string, Relation>();
  for (const [name, { table, checkpoints, items }] of pieces) {
    const rows = await home.checkpoints.readNumbered(checkpoints, table, { columnsDiffer: true });
    const item = items.some((each) => each !== null) ? sql`${items}[piece + 1] AS item,` : sql``;
    views.set(name, sql`SELECT ${item} * EXCLUDE piece FROM ${rows}`);
  }
  return views;
}

/** The cached file of every table that the run's results are read from. */
export function filesOf(home: Home, run: Run): string[] {
  const reached = home.checkpoints.reachableFrom(home.steps.checkpointed(run.id).map((step) => step.checkpoint));
  const tables = [...reached].flatMap((id) => Object.values(home.checkpoints.lookUp(id)?.tables ?? {}));
  const paths = tables.map(({ sha256 }) => home.parts.pathOf(sha256));
  return [...new Set([...paths, ...paths.map(literalPath)])];
}
