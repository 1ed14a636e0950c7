/** One thing that `verify` found wrong. */
export interface Damage {
  kind: 'store' | 'chain' | 'run' | 'decision' | 'close' | 'evidence' | 'checkpoint' | 'cache';
  /** A run's id, a hash, a position in the chain or a checkpoint's id. */
  subject: string;
  problem: string;
  remedy: string;
}

export const RESTORE = 'Restore the home folder from a backup, and keep this one for comparison.';
export const REPAIR = 'Run "daybook verify --repair" to rebuild it from the evidence.';

export const storeDamage = (file: string, cause: string): Damage => ({
  kind: 'store',
  subject: file,
  problem: `the SQLite file is damaged (${cause})`,
  remedy: RESTORE,
});
