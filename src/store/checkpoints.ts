import { invariant } from '../core/errors.js';
import { emptyRelation, type Relation, type Schema, sql, unionAll, withAllColumns } from '../core/sql.js';
import { damaged } from './damaged.js';
import { hashJson } from './files.js';
import { MergedParts } from './merged-parts.js';
import { type CachedTable, numberedScanOf, revisedScanOf, scanOf } from './part-scans.js';
import type { Parts } from './parts.js';
import type { Store } from './store.js';

/** A part that holds only how a table differs from an earlier checkpoint's. */
export interface Revision {
  /** The checkpoint that has the table whole, and then each that revised it before this one. */
  checkpoints: number[];
  /** The column by which a row with `is_removal` names the earlier rows that it removes. */
  key: string;
  /** How many rows the part itself has. */
  rows: number;
}

export interface StoredTable {
  sha256: string;
  rows: number;
  /** Set if the part is a pool, which holds several checkpoints' rows: the value of its `member` column in these. */
  member?: number | undefined;
  revises?: Revision | undefined;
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

function fromRow<Facts>(row: Omit<CheckpointRow, 'digest'>): Checkpoint<Facts> {
  const { id, key, step, version, madeBy, tables, facts, needs } = row;
  const parsed = { tables: JSON.parse(tables), facts: JSON.parse(facts), needs: JSON.parse(needs) };
  return { id, key, step, version, madeBy, ...parsed };
}

const FIELDS = ['key', 'step', 'version', 'madeBy', 'tables', 'facts', 'needs', 'digest'] as const;

// A run reads each file's checkpoint dozens of times, and a worker lives for months.
const MOST_REMEMBERED = 20_000;

export class Checkpoints {
  readonly merged: MergedParts;
  readonly #remembered = new Map<number, { row: CheckpointRow; checkpoint: Checkpoint }>();
  readonly #store: Store;
  readonly #parts: Parts;

  constructor(store: Store, parts: Parts) {
    this.#store = store;
    this.#parts = parts;
    this.merged = new MergedParts(parts);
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
    return fromRow({ ...row, id: added.id });
  }

  get<Facts>(id: number): Checkpoint<Facts> {
    const checkpoint = this.lookUp<Facts>(id);
    if (!checkpoint) throw damaged(`checkpoint ${id} is missing or damaged`);
    return checkpoint;
  }

  /** Like `get` for each id, in one query. A checkpoint never changes, so one that was read before is not read again. */
  getAll<Facts>(ids: readonly number[]): Checkpoint<Facts>[] {
    this.#lookUpAll(ids.filter((id) => !this.#remembered.has(id)));
    return ids.map((id) => (this.#remembered.get(id)?.checkpoint as Checkpoint<Facts> | undefined) ?? this.get(id));
  }

  /** Nothing, if its row is missing or does not match its digest. */
  lookUp<Facts>(id: number): Checkpoint<Facts> | undefined {
    const row = this.#store.get<CheckpointRow>(`${SELECT} WHERE id = ?`, id);
    return row && this.#checked(row);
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
    this.#remembered.delete(id);
  }

  /** The newest checkpoint under each key, if it is intact. With `madeBy`, only one of that run's. */
  async find<Facts>(keys: readonly string[], madeBy?: string): Promise<(Checkpoint<Facts> | undefined)[]> {
    const query = `${SELECT} WHERE key = ? AND made_by = coalesce(?, made_by) ORDER BY id DESC LIMIT 1`;
    const unpacked = new Set<string>();
    const found: (Checkpoint<Facts> | undefined)[] = [];
    for (const key of keys) {
      const row = this.#store.get<CheckpointRow>(query, key, madeBy ?? null);
      const checkpoint = row && this.#checked<Facts>(row);
      found.push(checkpoint && (await this.isIntact(checkpoint, unpacked)) ? checkpoint : undefined);
    }
    return found;
  }

  /** Whether it, and all that it needs, can be read. `unpacked` holds the parts that have just been found whole. */
  async isIntact(checkpoint: Checkpoint, unpacked = new Set<string>()): Promise<boolean> {
    const needed = [...this.#lookUpAll(checkpoint.needs).values()];
    if (needed.length < checkpoint.needs.length) return false;
    for (const { sha256 } of [checkpoint, ...needed].flatMap(({ tables }) => Object.values(tables))) {
      if (!unpacked.has(sha256) && !(await this.#parts.unpack(sha256))) return false;
      unpacked.add(sha256);
    }
    return true;
  }

  /** The Parquet file of one table of each checkpoint, ready for DuckDB. None may be in a pool. */
  async files(checkpoints: readonly Checkpoint[], table: string): Promise<string[]> {
    const cached = await this.#cached(checkpoints, table);
    invariant(
      cached.every(({ member }) => member === undefined),
      `each ${table} table has a file of its own`,
    );
    return cached.map(({ path }) => path);
  }

  /** The rows of one table of each checkpoint. There must be at least one. */
  async read(checkpoints: Checkpoint | readonly Checkpoint[], table: string): Promise<Relation> {
    const all = [checkpoints].flat();
    const whole = all.filter(({ tables }) => !tables[table]?.revises);
    if (whole.length === all.length) {
      const { paths, rest } = await this.merged.cover(all, table);
      return scanOf([...paths.map((path) => ({ path })), ...(await this.#cached(rest, table))]);
    }

    const scans = whole.length > 0 ? [await this.read(whole, table)] : [];
    for (const checkpoint of all) {
      const revises = checkpoint.tables[table]?.revises;
      if (!revises) continue;
      const stack = [...this.getAll(revises.checkpoints), checkpoint];
      scans.push(revisedScanOf(await this.files(stack, table), revises.key));
    }
    return unionAll(scans);
  }

  /**
   * Like `read`, for checkpoints that an earlier release may have made. A column of today's schema that they lack is
   * null, and a table that they lack has no rows.
   */
  async readAs(checkpoints: Checkpoint | readonly Checkpoint[], table: string, schema: Schema): Promise<Relation> {
    const having = [checkpoints].flat().filter(({ tables }) => table in tables);
    return having.length === 0 ? emptyRelation(schema) : withAllColumns(await this.read(having, table), schema);
  }

  /** Like `read`, with each row's `piece`: the index of its checkpoint. */
  async readNumbered(
    checkpoints: readonly Checkpoint[],
    table: string,
    options?: { columnsDiffer: boolean },
  ): Promise<Relation> {
    // Only a step that does not fan out revises its tables.
    if (checkpoints[0]?.tables[table]?.revises)
      return sql`SELECT *, 0 AS piece FROM ${await this.read(checkpoints, table)}`;
    return numberedScanOf(await this.#cached(checkpoints, table), options);
  }

  #lookUpAll<Facts>(ids: readonly number[]): Map<number, Checkpoint<Facts>> {
    if (ids.length === 0) return new Map();
    const query = `${SELECT} WHERE id IN (SELECT value FROM json_each(?))`;
    const rows = this.#store.all<CheckpointRow>(query, JSON.stringify(ids));
    return new Map(rows.flatMap((row) => this.#checked<Facts>(row) ?? []).map((found) => [found.id, found]));
  }

  /** Nothing, if the row does not match its digest. One that is as it was last time is not hashed or parsed again. */
  #checked<Facts>(row: CheckpointRow): Checkpoint<Facts> | undefined {
    const known = this.#remembered.get(row.id);
    if (known && FIELDS.every((field) => known.row[field] === row[field])) return known.checkpoint as Checkpoint<Facts>;
    this.#remembered.delete(row.id);
    if (digestOf(row) !== row.digest) return undefined;
    if (this.#remembered.size >= MOST_REMEMBERED) this.#remembered.clear();
    const checkpoint = fromRow<Facts>(row);
    this.#remembered.set(row.id, { row, checkpoint });
    return checkpoint;
  }

  async #cached(checkpoints: readonly Checkpoint[], table: string): Promise<CachedTable[]> {
    const unpacked = new Set<string>();
    const cached: CachedTable[] = [];
    for (const { id, step, tables } of checkpoints) {
      const stored = tables[table];
      invariant(stored, `a ${step} checkpoint has a ${table} table`);
      const { sha256, member } = stored;
      const isReady = unpacked.has(sha256) || (await this.#parts.unpack(sha256));
      if (!isReady) throw damaged(`table ${table} of checkpoint ${id} is damaged`);
      unpacked.add(sha256);
      cached.push({ path: this.#parts.pathOf(sha256), member });
    }
    return cached;
  }
}
