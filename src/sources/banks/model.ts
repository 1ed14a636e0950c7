/** `YYYY-MM-DD`, as the bank wrote it. No time zone is applied. */
export type Day = string;

export type StatementFormat = 'camt' | 'mt940' | 'ofx' | 'bai2';

/** What a bank says about a payment. Any of it may name a customer. */
export interface Description {
  /** All of it on one line, with the references and the counterparty, and with broken words made whole. */
  text: string;
  /** A bank's line breaks are not certain to be read right, so this is the text with each read the other way. */
  otherText: string | null;
  counterparty: string | null;
  /** Those that have a field of their own, such as an end-to-end id or a creditor's reference. */
  references: string[];
}

/** One of several payments that the bank booked as one line. */
export interface BatchedPayment extends Description {
  /** In the line's currency. Null if the bank does not state it in that currency. */
  amountMinor: bigint | null;
}

/** A booked line. */
export interface BankLine extends Description {
  /** The `position` of its statement. */
  statement: number;
  /** The line of the file on which it starts. */
  fileLine: number;
  account: string | null;
  /** The bank's own id. Some banks give the same one to several lines. */
  id: string | null;
  bookedOn: Day;
  valueOn: Day | null;
  currency: string;
  /** Positive for money in, whether or not it is a reversal. */
  amountMinor: bigint;
  /** It reverses or returns an earlier payment. */
  isReversal: boolean;
  /** Empty unless it books several payments. */
  batch: BatchedPayment[];
}

export interface Balance {
  amountMinor: bigint;
  day: Day | null;
}

export interface Statement {
  /** Among the file's statements, from 1. */
  position: number;
  fileLine: number;
  /** The lines of an interim report or of a notification come again in the final statement. */
  kind: 'final' | 'interim' | 'notification';
  account: string | null;
  currency: string | null;
  /** The bank's number for it, as written. */
  number: string | null;
  opening: Balance | null;
  closing: Balance | null;
  /** The first and last day that it covers. */
  period: { from: Day; to: Day } | null;
}

/** What a piece of a file held. A statement comes with its last line, or after it. */
export interface StatementPart {
  lines: BankLine[];
  statements: Statement[];
  notices: string[];
}

/** Takes a file's text in pieces that may end anywhere. */
export interface Reader {
  write(text: string): void;
  end(): void;
}
