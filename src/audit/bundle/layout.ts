import { basename } from 'node:path';
import type { RunBasis } from '../../store/run-seals.js';
import type { SealEntry } from '../../store/seals.js';

export const BUNDLE_FORMAT = 1;

export const RUN_ENTRY = 'run.json';
/** The entries of the chain after the run's own, if there were any. They connect the run with a later seal. */
export const CHAIN_ENTRY = 'chain.json';
export const MAX_LATER_ENTRIES = 50_000;
export const REPORT_ENTRY = 'report.txt';
export const CHECKSUMS_ENTRY = 'SHA256SUMS';

/** What `run.json` holds. */
export interface BundledRun {
  format: number;
  run: RunBasis;
  /** The run's entry in the chain. Its `basis` is the hash of `run`. */
  entry: SealEntry;
}

export const resultEntry = (table: string): string => `results/${table}.csv`;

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
