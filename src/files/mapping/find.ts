import { joinSql, type Sql, sql } from '../../core/sql.js';
import { findColumn, missingColumn } from '../read/columns.js';
import { jsonPointer } from '../read/json/lines.js';
import type { Cell, Table, TableColumn } from '../read/model.js';
import { isRoundedId } from '../read/values/ids.js';
import { unpadded, withoutPadding } from '../read/values/text.js';
import type { ColumnRef, Condition, Mapping } from './mapping.js';

/** A source as found in one table. */
export interface FoundCell extends Cell {
  /** The columns that it reads. */
  columns: TableColumn[];
  /** It looks inside JSON, so the header cannot show whether it exists. */
  isNested?: boolean;
}

const textCell = (name: string, text: Sql, columns: TableColumn[]): FoundCell => ({
  name,
  type: 'VARCHAR',
  value: text,
  text,
  columns,
});

/** Nothing if the table lacks a column that the source needs. `share` may make a column of each part of a combination. */
export function findCell(table: Table, source: ColumnRef, share = (part: Sql): Sql => part): FoundCell | undefined {
  if (typeof source === 'string') return findNamed(table, source);
  if ('value' in source) return { ...textCell(source.value, sql`${source.value}`, []), sample: [source.value] };
  if ('column' in source) {
    const column = findColumn(table, source.column, !table.options.strict);
    if (!column) return undefined;
    return source.path === undefined ? { ...column, columns: [column] } : inside(column, source.path);
  }
  const wanted = 'first' in source ? source.first : source.join;
  const parts = wanted.flatMap((part) => findCell(table, part, share) ?? []);
  if (parts.length < ('first' in source ? 1 : wanted.length)) return undefined;
  if (parts.length === 1) return parts[0];

  const texts = parts.map(({ text }) => share(sql`nullif(${unpadded(text)}, '')`));
  const names = parts.map(({ name }) => name);
  const columns = parts.flatMap((part) => part.columns);
  if ('join' in source) {
    const between = source.with ?? ' ';
    const joined = sql`(${joinSql(texts, ` || ${sql`${between}`.text} || `)})`;
    return { ...textCell(names.join(' + '), joined, columns), sample: joinedSample(parts, between) };
  }
  const intact = 'isId' in source ? texts.map((text) => sql`if(${isRoundedId(text)}, NULL, ${text})`) : [];
  const first = textCell(names.join(' or '), sql`coalesce(${joinSql([...intact, ...texts])})`, columns);
  const fractions = {
    hasStored: parts.some((part) => part.fractions?.hasStored),
    typed: parts.flatMap((part) => part.fractions?.typed ?? []),
  };
  return { ...first, fractions, hasTrueNumbers: parts.every((part) => part.hasTrueNumbers) };
}

/** Nothing, unless the parts have equally many filled cells, so that those can be paired. */
function joinedSample(parts: readonly Cell[], between: string): string[] | undefined {
  const samples = parts.map(({ sample }) => sample?.map(withoutPadding).filter(Boolean));
  const [first] = samples;
  if (!first || samples.some((sample) => sample?.length !== first.length)) return undefined;
  return first.map((_cell, row) => samples.map((sample) => sample?.[row]).join(between));
}

/** A column, or failing that a path into one: `data.object.id`. */
function findNamed(table: Table, name: string): FoundCell | undefined {
  const whole = findCell(table, { column: name });
  const dot = name.indexOf('.');
  if (whole || dot <= 0 || !/^\S+$/.test(name) || name.endsWith('.')) return whole;
  return findCell(table, { column: name.slice(0, dot), path: name.slice(dot + 1) });
}

function inside(column: TableColumn, path: string): FoundCell {
  const pointer = jsonPointer(path.split('.'));
  const holdsText = column.type === 'JSON' || column.type === 'VARCHAR';
  const json = holdsText ? sql`try_cast(${column.text} AS JSON)` : sql`to_json(${column.value})`;
  return {
    name: `${column.name}.${path}`,
    type: 'JSON',
    value: sql`json_extract(${json}, ${pointer})`,
    text: sql`json_extract_string(${json}, ${pointer})`,
    jsonType: sql`json_type(${json}, ${pointer})`,
    columns: [column],
    isNested: true,
  };
}

/** The columns that a source names, for a message about the ones that are missing. */
export function namesIn(source: ColumnRef): string[] {
  if (typeof source === 'string') return [source];
  if ('value' in source) return [];
  if ('column' in source) return [source.column];
  return ('first' in source ? source.first : source.join).flatMap(namesIn);
}

/** Whether a cell meets a condition. It is never `NULL`. */
export function meets(cell: Cell, condition: Condition): Sql {
  if (typeof condition === 'object' && 'not' in condition) return sql`NOT ${meets(cell, condition.not)}`;
  const values = [condition].flat().map((value) => sql`lower(${value.trim()})`);
  return sql`(lower(coalesce(${unpadded(cell.text)}, '')) IN (${joinSql(values)}))`;
}

/** The conditions under a mapping's `where`, each with the cell that it tests. */
export function filtersOf(table: Table, mapping: Mapping | undefined): { cell: FoundCell; holds: Sql }[] {
  return Object.entries(mapping?.where ?? {}).map(([name, condition]) => {
    const cell = findCell(table, name);
    if (!cell) throw missingColumn(table, name, 'Correct the name under "where" in the mapping.');
    return { cell, holds: meets(cell, condition) };
  });
}
