export const OPENING_LEDGER = '010';
export const CLOSING_LEDGER = '015';

/** Reversals, and returns of ACH payments and of deposited items. */
const REVERSALS = [123, 168, 252, 255, 257, 258, 266, 395, 423, 468, 552, 555, 557, 558, 566, 694];

export const isReversal = (code: number): boolean => REVERSALS.includes(code);

/** 1 for a credit and -1 for a debit. Each bank gives the codes from 920 their meaning, but not their direction. */
export function signOf(code: number): bigint | undefined {
  if ((code >= 100 && code <= 399) || (code >= 920 && code <= 959)) return 1n;
  if ((code >= 400 && code <= 699) || (code >= 960 && code <= 999)) return -1n;
  return undefined;
}

/** A message from the bank that moves no money. */
export const isInformation = (code: number): boolean => code === 890;
