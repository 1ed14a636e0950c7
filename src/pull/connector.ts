// What a kind of source must offer, and what it is given to work with. Times are milliseconds since 1970.
import type { Reach } from '../store/pulls.js';
import type { Journal } from './journal.js';

/** A scratch file that is to become evidence. */
export interface Draft {
  /** What it holds, such as `orders`. It becomes part of the file's name. */
  part: string;
  path: string;
  records: number;
}

export interface Pulling<Cursor> {
  /** As the last commit left it. Absent in the first pull. */
  cursor: Cursor | undefined;
  since: number;
  timezone: string;
  journal: Journal;
  scratchFile(): string;
  /** Keeps the files, and only then moves the cursor. The last commit of a pull says how far it reached. */
  commit(drafts: readonly Draft[], cursor: Cursor, reach?: Reach): Promise<void>;
}

/** What `doctor` says of a source that answers. */
export interface Trial {
  detail: string;
  /** Set if something about it could be better. */
  advice?: string | undefined;
}

export interface Connector<Cursor = unknown> {
  /** JSON for all that makes this account or these queries another source than the one that was pulled before. */
  identity: unknown;
  pull(pulling: Pulling<Cursor>): Promise<void>;
  /** Asks for as little as shows that a pull would be allowed. */
  trial(): Promise<Trial>;
}

/** To the second, which is as fine as any of the APIs takes a time. */
export const isoTime = (time: number): string => `${new Date(time).toISOString().slice(0, -'.000Z'.length)}Z`;

export const isoDate = (time: number): string => isoTime(time).slice(0, 'YYYY-MM-DD'.length);

export const earliest = (times: readonly number[]): number | undefined =>
  times.length === 0 ? undefined : times.reduce((one, other) => Math.min(one, other));
