import { basename } from 'node:path';
import type { RunBasis } from '../../store/run-seals.js';
import type { SealEntry } from '../../store/seals.js';
import type { RunHistory } from './history.js';

/** Format 1 was daybook 0.1.0's. It had no history and no decisions, and its chain began after the run's entry. */
export const BUNDLE_FORMAT = 2;

export const RUN_ENTRY = 'run.json';
export const CHAIN_ENTRY = 'chain.json';
export const HISTORY_ENTRY = 'history.json';
export const DECISIONS_ENTRY = 'decisions.json';
/** These two are only in a bundle of a close. */
export const CLOSE_ENTRY = 'close.json';
export const CLOSE_FOLDER = 'close/';
/** The most that one of those may hold, since each is read whole. */
export const MAX_LIST_MIB = 256;
export const REPORT_ENTRY = 'report.txt';
export const CHECKSUMS_ENTRY = 'SHA256SUMS';

/** What `run.json` holds. */
export interface BundledRun {
  format: number;
  run: RunBasis;
  /** The run's entry in the chain. Its `basis` is the hash of `run`. */
  entry: SealEntry;
}

/** What `close.json` holds. */
export interface CloseManifest {
  /** The close's number among the decisions. */
  decision: number;
  /** The run on which the month before was closed. Corrections are what differs from it. */
  earlier?: (BundledRun & { history: RunHistory }) | undefined;
}

export const resultEntry = (table: string): string => `results/${table}.csv`;

export const partEntry = (sha256: string): string => `history/${sha256}.parquet`;

const NAME_LENGTH = 80;

/** The entry of each distinct file, by hash. Names are for people: a replay finds evidence by its hash. */
export function evidenceEntries(files: RunBasis['files']): Map<string, string> {
  const entries = new Map<string, string>();
  const digits = String(files.length).length;
  for (const [position, { name, sha256 }] of files.entries()) {
    const portable = basename(name)
      .replace(/[^\w.-]+/g, '_')
      .slice(-NAME_LENGTH);
    if (!entries.has(sha256)) entries.set(sha256, `evidence/${String(position + 1).padStart(digits, '0')}-${portable}`);
  }
  return entries;
}
