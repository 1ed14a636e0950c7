// A user writes no patterns, only words and stars. What they become is run by DuckDB, in time linear in the cell.
import type { ColumnRef, Condition } from '../../files/mapping/mapping.js';
import type { Test, When } from '../layouts/layout.js';
import { columnAt } from './fields.js';
import type { Columns, Conditions } from './layout-file.js';

const ANY_TEXT = '[\\s\\S]*';

const lowered = (text: string): string => text.replaceAll('\u00A0', ' ').trim().toLowerCase();

const literal = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** A pattern for any of these words. */
export const anyWord = (words: readonly string[]): RegExp => new RegExp(words.map(lowered).map(literal).join('|'));

/** A pattern for a whole cell that holds one of these words. */
export const holdingWord = (words: readonly string[]): RegExp =>
  new RegExp(`(.*[^a-z0-9])?(${anyWord(words).source})([^a-z0-9].*)?`);

function testOf(condition: Condition): Test {
  if (typeof condition === 'object' && 'not' in condition) return { not: testOf(condition.not) };
  const values = [condition].flat().map(lowered);
  if (!values.some((value) => value.includes('*'))) return values;
  return new RegExp(values.map((value) => value.split('*').map(literal).join(ANY_TEXT)).join('|'));
}

/** Turns conditions into tests, and gathers the cells that those test. */
export class TestedCells {
  readonly #columns: Columns;
  readonly #names = new Map<string, string>();
  /** The first column that is compared with fixed words. It is no free text, so it may be stored as the row's type. */
  typeColumn: ColumnRef | undefined;

  constructor(columns: Columns) {
    this.#columns = columns;
  }

  /** A test may name the field `type` or `status` in place of its column. */
  #columnOf(name: string): ColumnRef {
    return ((name === 'type' || name === 'status') && columnAt(this.#columns, name)) || name;
  }

  when(conditions: Conditions = {}): When {
    const tests = Object.entries(conditions).map(([column, condition]) => {
      const test = testOf(condition);
      if (Array.isArray(test) && !test.includes('')) this.typeColumn ??= this.#columnOf(column);
      if (!this.#names.has(column)) this.#names.set(column, `column_${this.#names.size}`);
      return [this.#names.get(column), test];
    });
    return Object.fromEntries(tests);
  }

  get cells(): Record<string, ColumnRef> {
    return Object.fromEntries([...this.#names].map(([column, name]) => [name, this.#columnOf(column)]));
  }
}
