import { DaybookError, invariant } from '../errors.js';
import { parquetFiles, type Relation, sql } from '../tables/sql.js';
import type { Parts } from './parts.js';
import type { Store } from './store.js';

export interface StoredTable {
  sha256: string;
  rows: number;
}

/** What a step produced. It never changes. */
export interface Checkpoint<Facts = unknown> {
  id: number;
  /** A hash of all that the step's result depends on. */
  key: string;
  step: string;
  /** The version of the step's rules. */
  version: string;
  /** The run that computed it. */
  madeBy: string;
  tables: Record<string, StoredTable>;
  /** Small JSON, for what is not a table. Money is text here. */
  facts: Facts;
  /** Every other checkpoint without which this one cannot be read. */
  needs: number[];
}

type CheckpointRow = Omit<Checkpoint, 'tables' | 'facts' | 'needs'> & Record<'tables' | 'facts' | 'needs', string>;

const SELECT = 'SELECT id, key, step, version, made_by AS madeBy, tables, facts, needs FROM checkpoints';

function fromRow<Facts>(row: CheckpointRow): Checkpoint<Facts> {
  return { ...row, tables: JSON.parse(row.tables), facts: JSON.parse(row.facts), needs: JSON.parse(row.needs) };
}

export class Checkpoints {
  readonly #store: Store;
  readonly #parts: Parts;

  constructor(store: Store, parts: Parts) {
    this.#store = store;
    this.#parts = parts;
  }

  /** Its parts must be stored already. */
  add<Facts>(checkpoint: Omit<Checkpoint<Facts>, 'id'>): Checkpoint<Facts> {
    const { key, step, version, madeBy, tables, facts, needs } = checkpoint;
    const json = [tables, facts, needs].map((value) => JSON.stringify(value));
    const insert = 'INSERT INTO checkpoints VALUES (NULL, ?, ?, ?, ?, ?, ?, ?) RETURNING id';
    const added = this.#store.get<{ id: number }>(insert, key, step, version, madeBy, ...json);
    invariant(added, 'a new checkpoint has an id');
    return this.get(added.id);
  }

  get<Facts>(id: number): Checkpoint<Facts> {
    const row = this.#store.get<CheckpointRow>(`${SELECT} WHERE id = ?`, id);
    if (!row) throw damaged(`checkpoint ${id} is missing`);
    return fromRow(row);
  }

  /** The newest checkpoint under this key, if it is intact. With `madeBy`, only one of that run's. */
  async find<Facts>(key: string, madeBy?: string): Promise<Checkpoint<Facts> | undefined> {
    const query = `${SELECT} WHERE key = ? AND made_by = coalesce(?, made_by) ORDER BY id DESC LIMIT 1`;
    const row = this.#store.get<CheckpointRow>(query, key, madeBy ?? null);
    if (!row) return undefined;
    const checkpoint = fromRow<Facts>(row);
    return (await this.isIntact(checkpoint)) ? checkpoint : undefined;
  }

  /** Whether it, and all that it needs, can be read. */
  async isIntact(checkpoint: Checkpoint): Promise<boolean> {
    const query = `${SELECT} WHERE id IN (SELECT value FROM json_each(?))`;
    const needed = this.#store.all<CheckpointRow>(query, JSON.stringify(checkpoint.needs)).map(fromRow);
    if (needed.length < checkpoint.needs.length) return false;
    for (const { tables } of [checkpoint, ...needed]) {
      for (const { sha256 } of Object.values(tables)) {
        if (!(await this.#parts.unpack(sha256))) return false;
      }
    }
    return true;
  }

  /** The Parquet file of one table of each checkpoint, ready for DuckDB. */
  async files(checkpoints: readonly Checkpoint[], table: string): Promise<string[]> {
    const paths: string[] = [];
    for (const { id, step, tables } of checkpoints) {
      const part = tables[table];
      invariant(part, `a ${step} checkpoint has a ${table} table`);
      if (!(await this.#parts.unpack(part.sha256))) throw damaged(`table ${table} of checkpoint ${id} is damaged`);
      paths.push(this.#parts.pathOf(part.sha256));
    }
    return paths;
  }

  /** One table of each checkpoint, end to end. There must be at least one. */
  async read(checkpoints: Checkpoint | readonly Checkpoint[], table: string): Promise<Relation> {
    return sql`FROM ${parquetFiles(await this.files([checkpoints].flat(), table))}`;
  }
}

function damaged(problem: string): DaybookError {
  return new DaybookError({ code: 'damaged', problem, remedy: 'Run "daybook verify" to see how to recover.' });
}
