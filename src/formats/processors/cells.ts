import { identifier, joinSql, type Relation, type Sql, sql } from '../../tables/sql.js';
import type { Source } from '../mapping/mapping.js';
import { findSource, namesIn } from '../mapping/sources.js';
import type { Cell, Table } from '../read/model.js';

type Layer = Map<string, { name: Sql; text: Sql }>;

function over(rows: Relation, layer: Layer): Relation {
  if (layer.size === 0) return rows;
  return sql`SELECT *, ${joinSql(Array.from(layer.values(), ({ name, text }) => sql`${text} AS ${name}`))} FROM ${rows}`;
}

/**
 * Finds sources in a table, and makes a column of each that takes work: first the fields inside JSON, then those that
 * combine others. Reading a cell repeats its SQL many times, and DuckDB would repeat the work as often.
 */
export class Cells {
  readonly #table: Table;
  readonly #nested: Layer = new Map();
  readonly #combined: Layer = new Map();

  constructor(table: Table) {
    this.#table = { ...table, columns: [...table.columns] };
  }

  get table(): Table {
    return { ...this.#table, rows: over(over(this.#table.rows, this.#nested), this.#combined) };
  }

  find(source: Source): Cell | undefined {
    for (const name of namesIn(source)) {
      const cell = findSource(this.#table, name);
      if (cell?.isNested) this.#table.columns.push(this.#asColumn({ ...cell, name }, this.#nested));
    }
    const cell = findSource(this.#table, source);
    return cell && cell.columns.length > 1 ? this.#asColumn(cell, this.#combined) : cell;
  }

  #asColumn({ name, text, fractions, hasTrueNumbers = false }: Cell, layer: Layer): Cell {
    const column = layer.get(text.text) ?? {
      name: identifier(`found_${this.#nested.size + this.#combined.size}`),
      text,
    };
    layer.set(text.text, column);
    return { name, type: 'VARCHAR', value: column.name, text: column.name, fractions, hasTrueNumbers };
  }
}
