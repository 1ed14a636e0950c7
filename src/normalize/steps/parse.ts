import { InputError } from '../../core/errors.js';
import { onThreads } from '../../core/threads.js';
import type { Batch } from '../../steps/batches.js';
import { eachItem } from '../../steps/each-item.js';
import { runStep, type StepContext } from '../../steps/step.js';
import { EVENT_RULES, MAX_LINE_BYTES } from '../rules/contract.js';
import { type FileRange, type Piece, piecesOf } from '../rules/pieces.js';
import type { PieceFacts } from '../stored.js';
import type { LineRange } from './line-range.js';
import type { ParseOutcome, ParseTask } from './parse-thread.js';

const parseOnThread = onThreads<ParseTask, ParseOutcome>(new URL('./parse-thread.js', import.meta.url));

/** Judges each record on its own. A piece is a checkpoint, so a run that is killed resumes within a file. */
export function parsePieces(context: StepContext, { from, to }: Batch): Promise<void> {
  const pieces = [...piecesOf(context.home.manifests.files(context.run.id)).entries()];
  return eachItem(pieces.slice(from, to), ([position, piece]) => parsePiece(context, piece, position));
}

async function parsePiece(context: StepContext, piece: Piece, position: number): Promise<void> {
  const step = {
    name: 'parse',
    position,
    item: nameOf(piece),
    version: EVENT_RULES,
    dependsOn: { content: piece.map(({ file }) => file.sha256), bytes: piece.map(({ from, to }) => [from, to]) },
  };
  await runStep<PieceFacts>(context, step, async ({ session, adopt }) => {
    const ranges: LineRange[] = [];
    for (const { file, from, to } of piece) ranges.push({ path: await context.home.evidence.open(file), from, to });
    const task = { ranges, records: session.scratchFile('parquet'), items: session.scratchFile('parquet') };
    const outcome = await parseOnThread(task);
    if ('overlongLine' in outcome) throw overlong((piece[outcome.range] as FileRange).file.name, outcome.overlongLine);

    const { recordsByRange, items } = outcome;
    const records = recordsByRange.reduce((sum, count) => sum + count, 0);
    adopt('records', task.records, records);
    adopt('items', task.items, items);
    return { recordsByRange };
  });
}

function nameOf([{ file, from, to }, ...others]: Piece): string {
  if (others.length > 0) return `${file.name} and ${others.length} more`;
  return to - from === file.bytes ? file.name : `${file.name} from byte ${from}`;
}

function overlong(file: string, line: number): InputError {
  return new InputError({
    code: 'line_too_long',
    at: { file, line },
    problem: `the line is longer than ${MAX_LINE_BYTES / 1024 ** 2} MiB, too long even to keep as a reject`,
    remedy: 'Give JSON Lines: one order on each line, and a line feed after it.',
  });
}
