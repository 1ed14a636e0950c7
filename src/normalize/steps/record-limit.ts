import { setImmediate } from 'node:timers/promises';
import { InputError } from '../../core/errors.js';
import type { StepContext } from '../../steps/step.js';
import { MAX_RECORDS } from '../rules/contract.js';
import { bytesIn, type FileRange } from '../rules/pieces.js';
import { lineFeedsIn } from './line-range.js';

const SAMPLE_BYTES = 4096;

export function checkRecordCount(records: number): void {
  if (records <= MAX_RECORDS) return;
  throw new InputError({
    code: 'too_many_records',
    problem: `the inputs hold more than the ${MAX_RECORDS.toLocaleString('en-US')} records that a run takes`,
    remedy: 'Normalize fewer files at a time.',
  });
}

/** Parsing too many records would take minutes. So their lines are counted first, if a sample puts them near the limit. */
export async function refuseTooManyLines({ home, signal }: StepContext, ranges: readonly FileRange[]): Promise<void> {
  if (bytesIn(ranges) <= MAX_RECORDS) return;
  const count = async ({ file, from }: FileRange, bytes: number): Promise<number> => {
    // Lets heartbeats and Ctrl-C in.
    await setImmediate();
    signal.throwIfAborted();
    return lineFeedsIn({ path: await home.evidence.open(file), from, to: from + bytes });
  };

  let estimate = 0;
  for (const range of ranges) {
    const bytes = range.to - range.from;
    estimate += (await count(range, Math.min(bytes, SAMPLE_BYTES))) * Math.max(1, bytes / SAMPLE_BYTES);
  }
  if (estimate < MAX_RECORDS / 2) return;

  let lines = 0;
  for (const range of ranges) {
    lines += await count(range, range.to - range.from);
    checkRecordCount(lines);
  }
}
