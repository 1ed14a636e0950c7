import type { DateOrder, DecimalMark, ReadOptions } from '../read/options.js';

/** Where a field's value comes from. A plain string names a column. */
export type ColumnRef =
  | string
  /** A column, or the field at `path` (such as `data.object.id`) in the JSON that it holds. */
  | { column: string; path?: string }
  | { value: string }
  /** The first of these that is filled. Those that the file lacks are passed over. */
  | { first: ColumnRef[] }
  /** The same, but an id that a spreadsheet has rounded is passed over too. Only `preferringIntact` makes it. */
  | { first: ColumnRef[]; isId: true }
  /** All of these, with `with` (default: a space) between them. Empty if any is. */
  | { join: ColumnRef[]; with?: string };

/** A test of one cell. Text is compared without regard to case, and `''` stands for an empty cell. */
export type Condition = string | string[] | { not: string | string[] };

/** How a layout of the user's own becomes a feed. It is plain JSON. */
export interface Mapping {
  /** The source of each field. A field that is left out comes from the column of its own name. */
  columns?: Record<string, ColumnRef>;
  /** Columns that are not used, or `'others'` for all that the mapping does not name. */
  ignore?: string[] | 'others';
  /** Only rows that meet every condition are read. The keys name columns. */
  where?: Record<string, Condition>;
  /** What to do with the sign of amounts. Default: `keep`, but `flip` for a file of refunds that are all negative. */
  sign?: 'keep' | 'flip' | 'drop';
  /** How times written as plain numbers count from 1970. */
  epoch?: 'seconds' | 'milliseconds';
  /** The zone of times that state none. Like the next three, it overrides the run's option. */
  timezone?: string;
  dateOrder?: DateOrder;
  decimalMark?: DecimalMark;
  sheet?: string;
}

/** For columns that all name the same thing, so that an intact one can stand in for one that was rounded. */
export const preferringIntact = (source: ColumnRef): ColumnRef =>
  typeof source === 'object' && 'first' in source ? { ...source, isId: true } : source;

/** The run's options, with what the mapping says of its own files in their place. */
export const optionsUnder = (mapping: Mapping | undefined, options: ReadOptions): ReadOptions => ({
  ...options,
  inputTimezone: mapping?.timezone ?? options.inputTimezone,
  dateOrder: mapping?.dateOrder ?? options.dateOrder,
  decimalMark: mapping?.decimalMark ?? options.decimalMark,
  sheet: mapping?.sheet ?? options.sheet,
});
