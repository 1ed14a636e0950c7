import { InputError, type Place } from '../../core/errors.js';

const MIB = 1 << 20;

export const MAX_LINE_BYTES = 2 * MIB;
const MAX_COLUMNS = 2000;
export const MAX_SHARED_TEXT_BYTES = 256 * MIB;

const MAX_UNPACKED_BYTES = 16_384 * MIB;
const ALWAYS_UNPACKED_BYTES = 256 * MIB;
const MAX_PACKING_RATIO = 100;

export const inMib = (bytes: number): string => `${Math.floor(bytes / MIB)} MiB`;

export const pastLimit = (at: Place, problem: string, remedy: string): InputError =>
  new InputError({ code: 'past_limit', at, problem, remedy });

export const lineTooLong = (at: Place): InputError =>
  pastLimit(
    at,
    `this record is longer than the limit of ${inMib(MAX_LINE_BYTES)}`,
    'Check that the file has one record on each line, and that every opening quote is closed.',
  );

export function checkColumnCount(count: number, at: Place): void {
  if (count <= MAX_COLUMNS) return;
  throw pastLimit(at, `it has more columns than the limit of ${MAX_COLUMNS}`, 'Export only the columns needed.');
}

/** Real tables pack about tenfold, so the ratio stops a hostile file long before the size would. */
export function checkUnpackedSize(unpackedBytes: number, packedBytes: number, at: Place): void {
  const limit = Math.min(MAX_UNPACKED_BYTES, Math.max(ALWAYS_UNPACKED_BYTES, packedBytes * MAX_PACKING_RATIO));
  if (unpackedBytes <= limit) return;
  throw pastLimit(
    at,
    `it unpacks to more than ${inMib(limit)}, the limit for a packed file of its size`,
    'Split it, or give the table as plain CSV.',
  );
}
