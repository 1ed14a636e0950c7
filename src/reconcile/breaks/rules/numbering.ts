// Gaps in order numbers. An order that was deleted together with its payment leaves no other trace.
import { type Relation, sql } from '../../../core/sql.js';
import { counted, someOf } from '../../../core/words.js';

/** The first and last of some consecutive numbers. */
type Range = [first: number, last: number];

/** The order numbers that have the same letters around them. */
export interface Sequence {
  prefix: string;
  suffix: string;
  /** The length of its shortest number, with any zeros in front. */
  digits: number;
  /** How many ranges it has, at least. */
  count: number;
  /** Null if there are more than `MOST_RANGES`. */
  ranges: Range[] | null;
}

/** Ids with more ranges, or in more sequences, are not meant to be consecutive. */
export const MOST_RANGES = 500;
export const MOST_SEQUENCES = 50;

/** Numbers are consecutive by design if a range holds this many on average. */
const USUAL_RANGE = 10;

const NUMBERED = '^(\\D{0,16}(?:\\d{1,8}[-/._]\\D{0,4}){0,2})(\\d{1,15})(\\D{0,8})$';

const BLOCK_SIZE = 50;

/**
 * Ranges that hold the number of each `id`. Joining ranges means sorting them, so a block of numbers without a gap is
 * made one range here. In any other block, each number is a range.
 */
export const rangesOf = (ids: Relation): Relation => sql`
  WITH numbered AS (
    SELECT part.prefix, part.suffix, strlen(part.number)::INTEGER AS digits, part.number::BIGINT AS number
    FROM (SELECT regexp_extract(id, ${NUMBERED}, ['prefix', 'number', 'suffix']) AS part FROM ${ids})
    WHERE part.number <> ''
  ),
  block AS (
    SELECT prefix, suffix, min(digits) AS digits, min(number) AS lowest, max(number) AS highest, list(number) AS numbers,
      bit_count(bit_or(1::BIGINT << (number % ${BLOCK_SIZE}))) <= highest - lowest AS has_gap
    FROM numbered GROUP BY prefix, suffix, number // ${BLOCK_SIZE}
  )
  SELECT prefix, suffix, digits, first, if(has_gap, first, highest) AS last
  FROM (SELECT *, unnest(if(has_gap, numbers, [lowest])) AS first FROM block)`;

/** Rows of `Sequence`, with the ranges that touch or overlap joined. */
export const sequences = (ranges: Relation): Relation => sql`
  WITH ordered AS (
    SELECT *, lag(last) OVER its AS before, lead(first) OVER its AS after
    FROM (
      SELECT prefix, suffix, digits, first, max(last) OVER (PARTITION BY prefix, suffix ORDER BY first ROWS UNBOUNDED PRECEDING) AS last
      FROM ${ranges}
    )
    WINDOW its AS (PARTITION BY prefix, suffix ORDER BY first, last)
  ),
  ends AS (
    SELECT prefix, suffix, min(digits) AS digits,
      list(first::DOUBLE) FILTER (before IS NULL OR first > before + 1) AS firsts,
      list(last::DOUBLE) FILTER (after IS NULL OR after > last + 1) AS lasts
    FROM ordered GROUP BY prefix, suffix
  )
  SELECT prefix, suffix, digits, len(firsts)::INTEGER AS count,
    CASE WHEN count <= ${MOST_RANGES} THEN
      list_transform(list_zip(list_sort(firsts), list_sort(lasts)), lambda pair: [pair[1], pair[2]])
    END AS ranges
  FROM ends ORDER BY prefix, suffix LIMIT ${MOST_SEQUENCES + 1}`;

const sizeOf = (ranges: readonly Range[]): number => ranges.reduce((sum, [first, last]) => sum + last - first + 1, 0);

/** A jump over far more numbers than there are orders is a shop that began to count anew. */
const JUMP_FACTOR = 10;

function gapsIn({ ranges }: Sequence): Range[] {
  if (!ranges || sizeOf(ranges) < USUAL_RANGE * (ranges.length - 1)) return [];
  const longest = JUMP_FACTOR * sizeOf(ranges);
  return ranges
    .slice(1)
    .map(([next], at): Range => [(ranges[at] as Range)[1] + 1, next - 1])
    .filter((gap) => sizeOf([gap]) <= longest);
}

const GAPS_SHOWN = 5;

export function describeNumberGaps(found: readonly Sequence[]): string[] {
  return found.flatMap((sequence) => {
    const gaps = gapsIn(sequence);
    if (gaps.length === 0) return [];
    const name = (number: number): string =>
      sequence.prefix + String(number).padStart(sequence.digits, '0') + sequence.suffix;
    const named = gaps.map(([first, last]) => (first === last ? name(first) : `${name(first)} to ${name(last)}`));
    return (
      `The orders are numbered consecutively, but the files skip ${counted(sizeOf(gaps), 'number')}: ` +
      `${someOf(named, GAPS_SHOWN)}. Check that no order was deleted, or filtered out of a download.`
    );
  });
}
