interface Money {
  minor: bigint;
  currency: string;
}

/** A label, a count or an amount. */
export type Figure = string | number | Money;

export interface Section {
  header: string[];
  rows: Figure[][];
  total?: Figure[];
}

/** What a job found, for a person: the first sheet of a workbook. It names no run, so that reruns give the same bytes. */
export interface Overview {
  title: string;
  /** Sentences under the title. */
  lead: string[];
  sections: Section[];
  notes: string[];
}
