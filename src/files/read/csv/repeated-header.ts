// Files joined with `cat` repeat their header, and the titles above it. Such rows are no records.
import { InputError } from '../../../core/errors.js';
import { integers, type Relation, type Sql, sql } from '../../../core/sql.js';
import { withoutBom } from '../bytes.js';
import { nameKey } from '../columns.js';
import { MEMBER, type Table } from '../model.js';
import type { RawRecord } from '../records.js';
import { type Header, isFilled, type Row, toRow } from './header.js';

const ANY_PUNCTUATION = '[^0-9A-Za-z]*';

/** A pattern that is found in any spelling of a name. */
const clueTo = (name = ''): string => (name.match(/[0-9a-z]/gi) ?? []).join(ANY_PUNCTUATION);

/**
 * A quick test for DuckDB's scan. `cells` are a row's. The last named column would not do alone: a column "Refunded" may
 * hold "refunded", and a false alarm costs a copy of the file.
 */
export function mayRepeatHeader({ row }: Header, cells: readonly Sql[]): Sql {
  const [first, last] = [row.cells.findIndex(isFilled), row.cells.findLastIndex(isFilled)];
  return sql`
    CASE WHEN ${holdsName(cells[last] ?? null, row.cells[last])}
    THEN regexp_matches(coalesce(${cells[first] ?? null}, ''), ${clueTo(row.cells[first])}, 'i') END`;
}

function holdsName(cell: Sql | null, name = ''): Sql {
  const letters = name.match(/[\p{L}\p{N}]/gu);
  if (!letters) return sql`${cell} = ${name}`;
  const starts = [name, letters[0].toLowerCase(), letters[0].toUpperCase(), ' ', '\uFEFF'];
  return sql`
    CASE WHEN ascii(${cell}) IN ${[...new Set(starts.map((start) => start.codePointAt(0) ?? 0))]}
    THEN regexp_full_match(${cell}, ${['', ...letters, ''].join(ANY_PUNCTUATION)}, 'i') END`;
}

/** The records but for the header in any spelling, and the rows just above it that are like the first header's titles. */
export async function* withoutRepeats(
  { row: header, above, syntax }: Header,
  batches: AsyncIterable<RawRecord[]>,
): AsyncGenerator<RawRecord[]> {
  const keys = header.cells.map(nameKey);
  // Only a record that holds the last column's name is worth splitting into cells.
  const clue = new RegExp(clueTo(header.cells.findLast(isFilled)), 'i');
  const titles = above.filter(({ filled }) => filled > 0 && filled < header.filled).reverse();
  const rowOf = (record: RawRecord): Row => toRow({ ...record, bytes: withoutBom(record.bytes) }, syntax);
  const isHeader = ({ cells }: Row): boolean =>
    keys.every((key, index) => nameKey(cells[index] ?? '') === key) && !cells.slice(keys.length).some(isFilled);

  const held: RawRecord[] = [];
  let startsSection = false;
  for await (const batch of batches) {
    for (const record of batch) {
      if (!clue.test(record.bytes) || !isHeader(rowOf(record))) {
        held.push(startsSection ? { ...record, startsSection } : record);
        startsSection = false;
        continue;
      }
      startsSection = true;
      for (const title of titles) {
        const last = held.at(-1);
        if (last && isLike(title, rowOf(last))) held.pop();
      }
    }
    // The last few may prove to be titles.
    yield held.splice(0, held.length - titles.length);
  }
  yield held;
}

/** Such as `Orders of March` beside `Orders of April`, or `Period,March` beside `Period,April`. */
const isLike = (title: Row, row: Row): boolean =>
  row.filled === title.filled && (row.filled === 1 || row.cells.find(isFilled) === title.cells.find(isFilled));

/** Adds `section`, which tells apart the files that rows come from, be they joined into one or scanned together. */
export function withSections(rows: Relation, { sectionStarts = [] }: Table): Relation {
  if (sectionStarts.length === 0) return sql`SELECT *, ${MEMBER} AS section FROM ${rows}`;
  const sections = sql`SELECT unnest(${integers([0, ...sectionStarts])}) AS section`;
  return sql`FROM ${rows} ASOF JOIN ${sections} ON record_number >= section`;
}

/** Below a header in another order, every value would be taken for that of another column. */
export async function refuseReorderedHeader(table: Table, recordNumber: number): Promise<void> {
  const [record] = await table.locate([recordNumber]);
  const names = table.columns.map(({ name }) => nameKey(name));
  const keys = record?.text.split(table.separator ?? ',').map(nameKey) ?? [];
  const known = keys.filter((key) => names.includes(key));
  const isMoved = keys.some((key, index) => key !== names[index] && names.includes(key));
  if (!isMoved || new Set(known).size <= Math.max(1, names.length / 2)) return;
  throw new InputError({
    code: 'bad_row',
    at: { file: table.file.name, line: record?.line },
    problem: 'this is a second header, with its columns in another order',
    remedy: 'Split the file above this line, and give both parts.',
  });
}
