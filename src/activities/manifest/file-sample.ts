import { closeSync, openSync, readSync } from 'node:fs';
import { hasCode } from '../../core/errors.js';

/** The two ends of a text file. Whichever end a download grows at, the other stays as it was. */
export interface FileSample {
  firstLine: string;
  /** The lines at each end that look like records. */
  head: string[];
  tail: string[];
}

export const SAMPLE_BYTES = 8192;
const SHARE_OF_LINES = 0.8;

// Every record has an amount or a date. Markup, which any two files of a format share, seldom has a digit.
const isRecord = (line: string): boolean => /\d/.test(line);

function readAt(path: string, position: number): string {
  const file = openSync(path, 'r');
  try {
    const buffer = Buffer.alloc(SAMPLE_BYTES);
    return buffer.toString('latin1', 0, readSync(file, buffer, 0, SAMPLE_BYTES, position));
  } finally {
    closeSync(file);
  }
}

/** Nothing if the file is not text, or is lost. */
export function sampleOf(path: string, bytes: number): FileSample | undefined {
  try {
    const start = readAt(path, 0);
    if (start.includes('\0')) return undefined;
    const [firstLine = '', ...lines] = start.split(/[\r\n]+/);
    const isJson = /^[{[]/.test(firstLine);
    const head = (isJson ? [firstLine, ...lines] : lines).filter(isRecord);
    if (bytes <= SAMPLE_BYTES) return { firstLine, head, tail: head };

    const [_partOfLine, ...last] = readAt(path, bytes - SAMPLE_BYTES).split(/[\r\n]+/);
    return { firstLine, head, tail: last.filter(isRecord) };
  } catch (error) {
    if (hasCode(error, 'ENOENT')) return undefined;
    throw error;
  }
}

/** Whether nearly all the records at one end of `part` are in `whole` too. */
function isPartOf(part: FileSample, whole: FileSample): boolean {
  const known = new Set([...whole.head, ...whole.tail]);
  return [new Set(part.head), new Set(part.tail)].some((end) => {
    const found = [...end].filter((line) => known.has(line));
    return found.length > SHARE_OF_LINES * end.size;
  });
}

/** Whether one file is the other, with rows added at its start or its end. */
export const areVersions = (one: FileSample, other: FileSample): boolean =>
  isPartOf(one, other) || isPartOf(other, one);
