import { exponentOf } from '../../core/currencies.js';
import { remembering } from '../../core/remembering.js';
import { identifier, joinSql, type Relation, type Sql, sql } from '../../core/sql.js';
import type { ColumnRef } from '../../files/mapping/mapping.js';
import type { Field } from '../../files/read/field.js';
import type { Table } from '../../files/read/model.js';
import { SharedColumns } from '../../files/read/shared-columns.js';
import { unpadded } from '../../files/read/values/text.js';
import { Cells } from './cells.js';
import type { Layout, Money } from './layout.js';

export const NOTHING = sql`NULL`;

// No real amount comes near it, and below it no sum of a row's cells can overflow.
const MAX_TERM = 10n ** 15n;

/** An amount, as SQL over the rows that `over` gives. `minor` is null where a filled cell cannot be read. */
export interface Amount {
  isFilled: Sql;
  currency: Sql;
  minor: Sql;
  /** It is not from the first of its sources. */
  isStandIn: Sql;
}

type Sum = Omit<Amount, 'isStandIn'>;

function anyFilled(parts: readonly { isFilled: Sql }[]): Sql {
  const tests = parts.map(({ isFilled }) => isFilled);
  return tests.length === 0 ? sql`false` : sql`(${joinSql(tests, ' OR ')})`;
}

function givingWayTo(own: Sum, amount: Sum): Sum {
  const isSameCurrency = sql`${own.currency} = ${amount.currency} AND ${own.minor} <> 0`;
  return { ...amount, isFilled: sql`(${amount.isFilled} AND (${isSameCurrency}) IS NOT TRUE)` };
}

type Spelling = Pick<Layout, 'times' | 'exponents' | 'noAmount' | 'isRounded'>;

/** Gathers the fields that a layout asks of a table, each once, and gives the SQL that stands for their values. */
export class Values {
  readonly fields: Record<string, Field> = {};
  readonly #names = new Map<string, string>();
  readonly #cells: Cells;
  readonly #filled = new SharedColumns('filled');
  readonly #derived = new SharedColumns('derived');
  readonly #sumOf = remembering((money: Money) => this.#sum(money));
  readonly #spelling: Spelling;

  constructor(table: Table, spelling: Spelling = {}) {
    this.#cells = new Cells(table);
    this.#spelling = spelling;
  }

  /** The table to read the fields from, once all are gathered. */
  get table(): Table {
    return this.#cells.table;
  }

  /** Adds to the rows that `readFields` gives the columns that amounts and derived values stand for. */
  over(rows: Relation): Relation {
    return this.#derived.over(this.#filled.over(rows));
  }

  /** A value changed by an expression that is too long to repeat. */
  derive(value: Sql, change: (value: Sql) => Sql): Sql {
    return value === NOTHING ? value : this.#derived.column(change(value));
  }

  /** `NOTHING` if the table lacks the source. */
  of(source: ColumnRef | null | undefined, kind: 'text' | 'id' | 'currency' | 'time' | 'date'): Sql {
    // As a field, a constant would be filled in every row, and a totals row is known by its empty ones.
    if (source && typeof source === 'object' && 'value' in source) return sql`${source.value}`;
    const cell = source ? this.#cells.find(source) : undefined;
    if (!cell) return NOTHING;
    const epoch = this.#spelling.times === 'unix' ? 'seconds' : undefined;
    return identifier(this.#add(kind === 'time' ? { cell, kind, epoch } : { cell, kind }));
  }

  /** The first of the amounts that is filled. */
  amount(choices: readonly Money[] | null | undefined): Amount {
    const amounts = (choices ?? []).map(this.#sumOf);
    const own = amounts.at(-1);
    const found = amounts.flatMap((amount, index) =>
      amount && own && choices?.[index]?.onlyIfConverted ? givingWayTo(own, amount) : (amount ?? []),
    );
    const firstFilled = (value: (amount: Sum) => Sql): Sql => {
      const [last, ...earlier] = found.toReversed();
      if (!last) return NOTHING;
      const orElse = (rest: Sql, amount: Sum): Sql => sql`if(${amount.isFilled}, ${value(amount)}, ${rest})`;
      return this.#derived.column(earlier.reduce(orElse, value(last)));
    };
    return {
      isFilled: anyFilled(found),
      currency: firstFilled(({ currency }) => currency),
      minor: firstFilled(({ isFilled, minor }) => sql`CASE WHEN ${isFilled} THEN ${minor} END`),
      isStandIn: sql`NOT ${amounts[0]?.isFilled ?? false}`,
    };
  }

  #sum({ currency: currencySource, plus = [], minus = [] }: Money): Sum | undefined {
    const cell = this.#cells.find(currencySource);
    if (!cell) return undefined;
    const currency = this.#add({ cell, kind: 'currency' });
    const terms = [
      ...plus.flatMap((source) => this.#term(source, currency, sql`+`) ?? []),
      ...minus.flatMap((source) => this.#term(source, currency, sql`-`) ?? []),
    ];
    if (terms.length === 0) return undefined;
    const signed = terms.map((term) => term.signed);
    return { isFilled: anyFilled(terms), currency: identifier(currency), minor: sql`(${joinSql(signed, ' ')})` };
  }

  #term(source: ColumnRef, currency: string, sign: Sql): { isFilled: Sql; signed: Sql } | undefined {
    const cell = this.#cells.find(source);
    if (!cell) return undefined;
    const { exponents, noAmount, isRounded } = this.#spelling;
    const inMajorUnits: Field = { cell, kind: 'money', currency, isRounded, placeholder: noAmount };
    const read = identifier(this.#add(exponents ? { cell, kind: 'integer' } : inMajorUnits));
    const value = exponents ? inIsoUnits(read, identifier(currency), exponents) : read;
    const isFilled = this.#filled.column(sql`
      CASE WHEN ${read} IS NOT NULL THEN true WHEN ${cell.text} IS NULL THEN false
        ELSE coalesce(${unpadded(cell.text)} NOT IN ('', ${noAmount ?? ''}), false) END`);
    const bounded = sql`CASE WHEN ${value} BETWEEN ${-MAX_TERM} AND ${MAX_TERM} THEN ${value} WHEN NOT ${isFilled} THEN 0 END`;
    return { isFilled, signed: sql`${sign} ${bounded}` };
  }

  #add(field: Field): string {
    const key = JSON.stringify([field.cell.text.text, field.kind, 'currency' in field ? field.currency : null]);
    const name = this.#names.get(key) ?? `value_${this.#names.size}`;
    this.#names.set(key, name);
    this.fields[name] = { ...field, tolerant: true };
    return name;
  }
}

/** An integer in a processor's own smallest unit, in ISO 4217's. It is null if that loses a digit. */
function inIsoUnits(integer: Sql, currency: Sql, exponents: Readonly<Record<string, number>>): Sql {
  const branches = Object.entries(exponents).map(([code, exponent]) => {
    const factor = 10 ** Math.abs(exponent - exponentOf(code));
    const divided = sql`CASE WHEN ${integer} % ${factor} = 0 THEN ${integer} // ${factor} END`;
    return sql`WHEN ${code} THEN ${exponent > exponentOf(code) ? divided : sql`try(${integer} * ${factor})`}`;
  });
  if (branches.length === 0) return integer;
  return sql`CASE ${currency} ${joinSql(branches, ' ')} ELSE ${integer} END`;
}
