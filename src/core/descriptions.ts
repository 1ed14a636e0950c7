// The shape in which tables are described. `npm run reference` makes its pages from these, and no command loads them.

/** What a column holds. A column of labels also says what each label means. */
type ColumnDescription<Label extends string = string> = string | { holds: string; labels: Record<Label, string> };

type DescriptionOf<Value> = [Value] extends [string]
  ? string extends Value
    ? ColumnDescription
    : ColumnDescription<Value>
  : string;

export interface TableDescription<Row = Record<string, string>> {
  /** What a row stands for, in a sentence or two. */
  about: string;
  /** In the table's order. */
  columns: { [Name in keyof Row]: DescriptionOf<NonNullable<Row[Name]>> };
}

/** A description of each table, and of each column that its type has. */
export type TableDescriptions<Tables> = { [Name in keyof Tables]: TableDescription<Tables[Name]> };

export const CURRENCY = 'The currency, as a code such as EUR.';
export const ORDER_NUMBER = "The order's number, as the shop shows it.";
