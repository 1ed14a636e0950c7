import { invariant } from '../errors.js';
import { parquetFiles, type Relation, sql } from '../tables/sql.js';
import { damaged } from './damaged.js';
import { hashJson } from './files.js';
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

type CheckpointRow = Omit<Checkpoint, 'tables' | 'facts' | 'needs'> &
  Record<'tables' | 'facts' | 'needs' | 'digest', string>;

const SELECT = 'SELECT id, key, step, version, made_by AS madeBy, tables, facts, needs, digest FROM checkpoints';

const digestOf = ({ key, step, version, madeBy, tables, facts, needs }: Omit<CheckpointRow, 'id' | 'digest'>): string =>
  hashJson([key, step, version, madeBy, tables, facts, needs]);

const isSound = (row: CheckpointRow): boolean => digestOf(row) === row.digest;

function fromRow<Facts>({ digest: _digest, ...row }: CheckpointRow): Checkpoint<Facts> {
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
    const row = {
      ...checkpoint,
      tables: JSON.stringify(checkpoint.tables),
      facts: JSON.stringify(checkpoint.facts),
      needs: JSON.stringify(checkpoint.needs),
    };
    const insert = `
      INSERT INTO checkpoints VALUES (NULL, @key, @step, @version, @madeBy, @tables, @facts, @needs, @digest)
      RETURNING id`;
    const added = this.#store.get<{ id: number }>(insert, { ...row, digest: digestOf(row) });
    invariant(added, 'a new checkpoint has an id');
    return this.get(added.id);
  }

  get<Facts>(id: number): Checkpoint<Facts> {
    const checkpoint = this.lookUp<Facts>(id);
    if (!checkpoint) throw damaged(`checkpoint ${id} is missing or damaged`);
    return checkpoint;
  }

  /** Nothing, if its row is missing or does not match its digest. */
  lookUp<Facts>(id: number): Checkpoint<Facts> | undefined {
    const row = this.#store.get<CheckpointRow>(`${SELECT} WHERE id = ?`, id);
    return row && isSound(row) ? fromRow(row) : undefined;
  }

  ids(): number[] {
    return this.#store.column('SELECT id FROM checkpoints ORDER BY id');
  }

  /** The given ids, with those of all the checkpoints that they need, directly or not. */
  reachableFrom(roots: Iterable<number>): Set<number> {
    const reached = new Set(roots);
    for (const id of reached) {
      for (const needed of this.lookUp(id)?.needs ?? []) reached.add(needed);
    }
    return reached;
  }

  /** Its parts stay until a prune finds them unused. */
  remove(id: number): void {
    this.#store.run('DELETE FROM checkpoints WHERE id = ?', id);
  }

  /** The newest checkpoint under this key, if it is intact. With `madeBy`, only one of that run's. */
  async find<Facts>(key: string, madeBy?: string): Promise<Checkpoint<Facts> | undefined> {
    const query = `${SELECT} WHERE key = ? AND made_by = coalesce(?, made_by) ORDER BY id DESC LIMIT 1`;
    const row = this.#store.get<CheckpointRow>(query, key, madeBy ?? null);
    if (!row || !isSound(row)) return undefined;
    const checkpoint = fromRow<Facts>(row);
    return (await this.isIntact(checkpoint)) ? checkpoint : undefined;
  }

  /** Whether it, and all that it needs, can be read. */
  async isIntact(checkpoint: Checkpoint): Promise<boolean> {
    const query = `${SELECT} WHERE id IN (SELECT value FROM json_each(?))`;
    const needed = this.#store.all<CheckpointRow>(query, JSON.stringify(checkpoint.needs)).filter(isSound).map(fromRow);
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
