export interface Finding {
  check: 'installation' | 'home' | 'disk' | 'store' | 'temporal' | 'object store' | 'source';
  /** A problem stops jobs or endangers their record; a warning does not yet. */
  status: 'ok' | 'warning' | 'problem';
  detail: string;
  remedy: string | null;
}

export type Verdict = Omit<Finding, 'check'>;

export const fine = (detail: string): Verdict => ({ status: 'ok', detail, remedy: null });

export const warning = (detail: string, remedy: string): Verdict => ({ status: 'warning', detail, remedy });

export const problem = (detail: string, remedy: string): Verdict => ({ status: 'problem', detail, remedy });
