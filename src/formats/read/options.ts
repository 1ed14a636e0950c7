export const DATE_ORDERS = ['day-first', 'month-first'] as const;
export const DECIMAL_MARKS = ['point', 'comma'] as const;

export type DateOrder = (typeof DATE_ORDERS)[number];
export type DecimalMark = (typeof DECIMAL_MARKS)[number];

/** How files are read. It is plain JSON, and part of a checkpoint's key and of the run's record. */
export interface ReadOptions {
  /** Hold CSV and XLSX to the contract's own spelling, with no tolerance. */
  strict?: boolean;
  /** The encoding of text files, such as `windows-1252` or `utf-16le`. Default: UTF-8. */
  encoding?: string;
  /** The sheet to read in a workbook. Default: the only one that fits. */
  sheet?: string;
  /** How to read `01/02/2026`. Default: settled from the whole column. */
  dateOrder?: DateOrder;
  /** How to read `1,234`. Default: settled from the whole column. */
  decimalMark?: DecimalMark;
  /** The IANA zone of times that state none. Default: UTC. */
  inputTimezone?: string;
}
