import { printable, style } from '../core/terminal.js';

/** Where a row came from. `text` is read from the evidence each time, and is never stored or logged. */
export interface Origin {
  file: string;
  sha256: string;
  /** The line on which it starts, a sheet's row, or in Parquet the record's number. */
  line: number;
  text: string;
}

export const describeOrigin = ({ file, line, text }: Origin): string =>
  style('dim', printable(`${file}:${line}  ${text}`));

/** Ends a story that was cut short. */
export const MORE = 'There are more rows than are listed; "daybook sql" gives them all.';
