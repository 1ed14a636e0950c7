import { type Relation, sql } from '../core/sql.js';
import { together } from '../core/together.js';
import type { OutputTable } from '../files/write/table.js';
import type { JobResults } from '../steps/job.js';
import { bytesIn } from './rules/pieces.js';
import { type Fates, lines, orders, rejects } from './rules/tables.js';
import type { EventTally } from './rules/tally.js';
import { markedFates, type ParsedPiece, parsedPieces, repeatMarks } from './stored.js';

export type NormalizeSummary = EventTally;

export interface CheckFacts {
  tally: EventTally;
  notices: string[];
}

/**
 * Streams the rows on one thread, which a positional join forces. In parallel DuckDB holds hundreds of megabytes
 * back to keep their order, and where it ends a Parquet row group depends on the number of threads.
 */
const streamed = (rows: Relation): Relation =>
  sql`SELECT streamed.* FROM ${rows} AS streamed POSITIONAL JOIN (SELECT 1 WHERE false)`;

// Enough to repay a query and to fill a row group of lines.
const SLICE_BYTES = 32 * 1024 * 1024;

function sliced(pieces: readonly ParsedPiece[]): ParsedPiece[][] {
  const slices: ParsedPiece[][] = [];
  let bytesLeft = 0;
  for (const piece of pieces) {
    if (bytesLeft <= 0) {
      slices.push([]);
      bytesLeft = SLICE_BYTES;
    }
    slices.at(-1)?.push(piece);
    bytesLeft -= bytesIn(piece.ranges);
  }
  return slices;
}

export const normalizeResults: JobResults<unknown, NormalizeSummary> = {
  outcome(home, run) {
    const { tally, notices } = home.steps.checkpoint<CheckFacts>(run.id, 'check').facts;
    return { counts: tally.counts, summary: tally, notices };
  },

  async output(home, run) {
    const { counts } = home.steps.checkpoint<CheckFacts>(run.id, 'check').facts.tally;
    const quarantine = home.steps.checkpoint(run.id, 'repeats');
    const pieces = parsedPieces(home, run.id);
    const marks = await home.tables.withSession((session) => repeatMarks(home, session, pieces, quarantine));
    const whole = await markedFates(home, pieces, marks);
    const slices = await together(sliced(pieces).map((slice) => markedFates(home, slice, marks)));
    const table = (name: keyof typeof counts, rowsOf: (fates: Fates) => Relation): OutputTable => ({
      name,
      count: counts[name],
      rows: streamed(rowsOf(whole)),
      streams: true,
      slices: slices.map(rowsOf),
    });
    const tables = [
      table('orders', ({ accepted }) => orders(accepted)),
      table('lines', ({ kept }) => lines(kept)),
      table('rejects', ({ rejected }) => rejects(rejected)),
    ];
    return { tables, attachments: [] };
  },
};
