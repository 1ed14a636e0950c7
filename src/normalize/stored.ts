import { invariant } from '../core/errors.js';
import { parquetFiles, type Relation, type Sql, sql } from '../core/sql.js';
import type { Session } from '../duckdb/session.js';
import type { Checkpoint } from '../store/checkpoints.js';
import type { Home } from '../store/home.js';
import { type FileRange, piecesOf } from './rules/pieces.js';
import { type Events, type Fates, fates } from './rules/tables.js';

export interface PieceFacts {
  recordsByRange: number[];
}

/** A range knows only its own records, so that it can be parsed alone. This places them in the file and the run. */
interface ParsedRange extends FileRange {
  firstLine: number;
  firstPosition: number;
  records: number;
}

export interface ParsedPiece {
  checkpoint: Checkpoint;
  ranges: ParsedRange[];
}

export function parsedPieces(home: Home, run: string): ParsedPiece[] {
  const checkpoints = home.steps.checkpoints<PieceFacts>(run, 'parse');
  let position = 0;
  let fileStart = 0;
  const placed = (range: FileRange, records: number | undefined): ParsedRange => {
    invariant(records !== undefined, 'every range is counted');
    const firstPosition = position;
    if (range.from === 0) fileStart = firstPosition;
    position += records;
    return { ...range, firstLine: firstPosition - fileStart + 1, firstPosition, records };
  };
  return piecesOf(home.manifests.files(run)).map((piece, index) => {
    const checkpoint = checkpoints[index];
    invariant(checkpoint, 'every piece is parsed');
    return { checkpoint, ranges: piece.map((range, place) => placed(range, checkpoint.facts.recordsByRange[place])) };
  });
}

export const rangesIn = (pieces: readonly ParsedPiece[]): ParsedRange[] => pieces.flatMap(({ ranges }) => ranges);

export const recordsIn = (pieces: readonly ParsedPiece[]): number =>
  rangesIn(pieces).reduce((sum, { records }) => sum + records, 0);

/** DuckDB parses one long string far faster than a list. No base name holds a slash. */
const listOf = (values: readonly (string | number)[], type: Sql): Sql =>
  sql`(string_split(${values.join('/')}, '/')::${type}[])`;

export async function eventsOf(home: Home, pieces: readonly ParsedPiece[]): Promise<Events> {
  const ranges = rangesIn(pieces);
  const firstRanges = [1];
  for (const piece of pieces) firstRanges.push((firstRanges.at(-1) as number) + piece.ranges.length);
  // Looked up in lists, since a join would lose the rows' order and sorting raw records costs more than all else.
  const ofRange = (value: (range: ParsedRange) => string | number, type: Sql): Sql =>
    sql`${listOf(ranges.map(value), type)}[${listOf(firstRanges, sql`BIGINT`)}[file_index::BIGINT + 1] + range]`;
  const checkpoints = pieces.map((piece) => piece.checkpoint);
  const read = async (table: string): Promise<Relation> => sql`
    SELECT *,
      ${ofRange((range) => range.sourceId, sql`VARCHAR`)} AS source_id,
      ${ofRange((range) => range.file.sha256, sql`VARCHAR`)} AS source_sha256,
      ${ofRange((range) => range.firstLine, sql`BIGINT`)} + record AS line_number,
      ${ofRange((range) => range.firstPosition, sql`BIGINT`)} + record AS position
    FROM ${parquetFiles(await home.checkpoints.files(checkpoints, table))}`;
  return { records: await read('records'), items: await read('items') };
}

/** A bit for each of the run's records, set if `quarantine` lists it as having an order id that repeats. */
export async function repeatMarks(
  home: Home,
  session: Session,
  pieces: readonly ParsedPiece[],
  quarantine: Checkpoint,
): Promise<Buffer> {
  const marks = Buffer.alloc(Math.floor(recordsIn(pieces) / 8) + 1);
  const marked = sql`
    SELECT (position // 8)::INTEGER AS byte, bit_or(128 >> (position % 8))::INTEGER AS value
    FROM ${await home.checkpoints.read(quarantine, 'repeated')} GROUP BY byte`;
  for await (const batch of session.batches<{ byte: number; value: number }>(marked)) {
    for (const { byte, value } of batch) marks[byte] = value;
  }
  return marks;
}

/** The fates of the records in pieces that follow one another. Looking up `repeatMarks` again spares a join. */
export async function markedFates(home: Home, pieces: readonly ParsedPiece[], marks: Buffer): Promise<Fates> {
  const first = pieces[0]?.ranges[0]?.firstPosition ?? 0;
  const firstByte = Math.floor(first / 8);
  const bits = marks.toString('base64', firstByte, Math.floor((first + recordsIn(pieces)) / 8) + 1);
  const isRepeat = sql`(get_bit(from_base64(${bits})::BIT, (position - ${firstByte * 8})::INTEGER) = 1)`;
  return fates(await eventsOf(home, pieces), isRepeat);
}

/** The fates of all the run's records. */
export async function fatesOf(
  home: Home,
  session: Session,
  pieces: readonly ParsedPiece[],
  quarantine: Checkpoint,
): Promise<Fates> {
  return markedFates(home, pieces, await repeatMarks(home, session, pieces, quarantine));
}
