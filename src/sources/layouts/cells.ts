import { remembering } from '../../core/remembering.js';
import { findCell, namesIn } from '../../files/mapping/find.js';
import type { ColumnRef } from '../../files/mapping/mapping.js';
import type { Cell, Table } from '../../files/read/model.js';
import { SharedColumns } from '../../files/read/shared-columns.js';

/** Finds sources in a table, and makes a column of each that takes work: fields inside JSON, and combined ones. */
export class Cells {
  #table: Table;
  readonly #nested = new SharedColumns('nested');
  readonly #parts = new SharedColumns('part');
  readonly #combined = new SharedColumns('combined');

  constructor(table: Table) {
    this.#table = table;
  }

  get table(): Table {
    return { ...this.#table, rows: this.#combined.over(this.#parts.over(this.#nested.over(this.#table.rows))) };
  }

  /** Each rule of a layout asks for much the same sources. */
  readonly find = remembering((source: ColumnRef) => this.#search(source));

  #search(source: ColumnRef): Cell | undefined {
    for (const name of namesIn(source)) {
      const cell = findCell(this.#table, name);
      if (!cell?.isNested) continue;
      this.#table = { ...this.#table, columns: [...this.#table.columns, asColumn({ ...cell, name }, this.#nested)] };
    }
    const cell = findCell(this.#table, source, (part) => this.#parts.column(part));
    return cell && cell.columns.length > 1 ? asColumn(cell, this.#combined) : cell;
  }
}

function asColumn({ name, text, sample, fractions, hasTrueNumbers = false }: Cell, shared: SharedColumns): Cell {
  const column = shared.column(text);
  return { name, type: 'VARCHAR', value: column, text: column, sample, fractions, hasTrueNumbers };
}
