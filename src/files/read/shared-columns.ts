import { identifier, joinSql, type Relation, type Sql, sql } from '../../core/sql.js';

export const adding = (columns: readonly Sql[], rows: Relation): Relation =>
  columns.length === 0 ? rows : sql`SELECT *, ${joinSql(columns)} FROM ${rows}`;

/**
 * Expressions that become columns, each once. SQL that repeats an expression makes DuckDB repeat its work, and on a
 * small file planning the statement takes longer than running it.
 */
export class SharedColumns {
  readonly #prefix: string;
  readonly #columns = new Map<string, { name: Sql; value: Sql }>();

  constructor(prefix: string) {
    this.#prefix = prefix;
  }

  /** The name of the column that holds the expression. */
  column(value: Sql): Sql {
    const column = this.#columns.get(value.text) ?? {
      name: identifier(`${this.#prefix}_${this.#columns.size}`),
      value,
    };
    this.#columns.set(value.text, column);
    return column.name;
  }

  over(rows: Relation): Relation {
    const columns = Array.from(this.#columns.values(), ({ name, value }) => sql`${value} AS ${name}`);
    return adding(columns, rows);
  }
}
