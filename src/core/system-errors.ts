import { DaybookError, type Fault, messageOf } from './errors.js';

interface Cause extends Omit<Fault, 'at'> {
  /** Matches the error codes of Node and SQLite. */
  codes?: RegExp;
  /** DuckDB gives no code, only the system's own words. */
  words?: RegExp;
}

const CAUSES: readonly Cause[] = [
  {
    code: 'disk_full',
    // SQLite's shared memory file is the first thing that it needs room for.
    codes: /^(ENOSPC|EDQUOT|EFBIG|SQLITE_FULL|SQLITE_IOERR_SHMSIZE)$/,
    words: /^IO Error: .*: (No space left on device|Dis[ck] quota exceeded|File too large)/,
    problem: 'the disk is full',
    remedy: 'Free some space, then run again. The home\'s "cache" folder is safe to delete. Nothing stored was lost.',
  },
  {
    code: 'disk_error',
    codes: /^(EIO|SQLITE_IOERR|SQLITE_CANTOPEN)/,
    words: /^IO Error: .*: Input\/output error/,
    problem: 'the disk is full or failing',
    remedy: 'Run "daybook doctor", then try again.',
  },
  {
    code: 'store_busy',
    codes: /^SQLITE_BUSY/,
    problem: 'another process has held the store for too long',
    remedy:
      'Resume or end any daybook command that is paused, and any program that has the store open. Then try again.',
  },
  {
    code: 'too_many_files',
    codes: /^(EMFILE|ENFILE)$/,
    words: /^IO Error: .*: Too many open files/,
    problem: 'the system allows no more open files',
    remedy: 'Raise the limit with "ulimit -n", then try again.',
  },
  {
    code: 'cache_deleted',
    words: /^(IO Error: (No files found|Cannot open file)|ENOENT).*[\\/]cache[\\/][0-9a-f]{64}/,
    problem: 'a file of the cache was deleted while it was in use',
    remedy: 'Try again. Nothing stored was lost.',
  },
];

/** Puts a failure of the machine into words, whichever library met it, and leaves any other error as it is. */
export function explainSystemError(error: unknown): unknown {
  if (!(error instanceof Error) || error instanceof DaybookError) return error;
  const given = 'code' in error ? String(error.code) : '';
  const cause = CAUSES.find(({ codes, words }) => codes?.test(given) || words?.test(error.message));
  if (!cause) return error;
  const { code, problem, remedy } = cause;
  return new DaybookError({ code, problem: `${problem} (${messageOf(error)})`, remedy }, { cause: error });
}

/** Call it before blaming a file for an error: a failing disk is not bad input, and a retry may help. */
export function throwIfSystemError(error: unknown): void {
  const explained = explainSystemError(error);
  if (explained !== error) throw explained;
}

/** For tidying that the next command also does. Its failure must neither fail finished work nor hide an earlier error. */
export function ifPossible(tidy: () => void): void {
  try {
    tidy();
  } catch {
    // "daybook doctor" reports what stays behind.
  }
}
