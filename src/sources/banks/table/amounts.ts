// Which columns hold a statement's money: by their headings, or else by what their cells prove.
import { AMOUNT_WORD, EITHER_ACCOUNT, HEADINGS, OTHER_MONEY } from './headings.js';
import { headed, type SampledColumn } from './sample.js';

/** One column of amounts, or a column of credits with one of debits. */
export interface AmountColumns {
  amount?: SampledColumn | undefined;
  debit?: SampledColumn | undefined;
}

type Sizes = readonly (bigint | undefined)[];

const abs = (size: bigint): bigint => (size < 0n ? -size : size);
const hasMoney = (column: SampledColumn | undefined): boolean[] => (column?.sizes ?? []).map(Boolean);

/** Each row's amount, with debits negative. */
export function sizesOf({ amount, debit }: AmountColumns): Sizes {
  const [credits, debits] = [amount?.sizes, debit?.sizes];
  return (credits ?? debits ?? []).map((_, row) => (credits?.[row] ?? 0n) - abs(debits?.[row] ?? 0n));
}

/** How many steps of a balance are the amount beside them, in whichever order of the rows fits better. */
function fittingSteps(amounts: Sizes, balances: Sizes, isSigned: boolean): number {
  const fitsOf = (rows: number[]): number => {
    let [fits, sum] = [0, 0n];
    let before: bigint | undefined;
    for (const row of rows) {
      sum += amounts[row] ?? 0n;
      const after = balances[row];
      if (after === undefined) continue;
      const step = before === undefined ? undefined : after - before;
      if (step && (step === sum || (!isSigned && step === -sum))) fits++;
      [before, sum] = [after, 0n];
    }
    return fits;
  };
  const rows = [...amounts.keys()];
  return Math.max(fitsOf(rows), fitsOf(rows.toReversed()));
}

/** The number of steps that fit, if that is at least half of them, and otherwise 0. */
export function balanceFit(amounts: Sizes, balance: SampledColumn, isSigned: boolean): number {
  const fits = fittingSteps(amounts, balance.sizes, isSigned);
  return fits * 2 >= balance.filled.length - 1 ? fits : 0;
}

/** Whether every row has money in at most one of two columns, and each column has some. */
function exclude(one: SampledColumn, other: SampledColumn): boolean {
  const [here, there] = [hasMoney(one), hasMoney(other)];
  return here.includes(true) && there.includes(true) && !here.some((has, row) => has && there[row]);
}

function coversMostRows(columns: AmountColumns): boolean {
  const sizes = sizesOf(columns);
  return sizes.filter(Boolean).length >= 0.8 * sizes.length;
}

const mayHoldMoney = (column: SampledColumn): boolean => column.hasNumbers || column.filled.length === 0;

/** The columns that headings name. Nothing if there are none, or if two columns of one heading differ. */
export function amountsByHeading(columns: readonly SampledColumn[]): AmountColumns | undefined {
  const only = (candidates: SampledColumn[]): SampledColumn | undefined => {
    const [first, ...others] = candidates;
    return first && others.every((other) => other.key !== first.key || other.equals(first)) ? first : undefined;
  };
  const numeric = columns.filter(mayHoldMoney);
  const [credit, debit] = [only(headed(numeric, HEADINGS.credit)), only(headed(numeric, HEADINGS.debit))];
  // A lone odd cell must be reported as such, so the heading counts even if no cell is a number.
  const amount = only(
    headed(columns, HEADINGS.amount).sort((one, other) => Number(other.hasNumbers) - Number(one.hasNumbers)),
  );
  const split = sizesOf({ amount: credit, debit });
  const isSplitWhole = hasMoney(amount).every((has, row) => !has || split[row]);
  if (credit && debit && isSplitWhole) return { amount: credit, debit };
  if (amount && (amount.hasNumbers || !(credit ?? debit))) return { amount };

  const lone = credit ?? debit;
  if (!lone) return undefined;
  const [partner, rival] = spareNumbers(columns).filter((other) => other.hasAmounts && exclude(lone, other));
  const other = rival ? undefined : partner;
  return credit ? { amount: credit, debit: other } : { amount: other, debit };
}

/** The columns of numbers that no heading gives another meaning. */
function spareNumbers(columns: readonly SampledColumn[]): SampledColumn[] {
  const { balance, fee, id, account, reference } = HEADINGS;
  const taken = headed(columns, [...balance, ...fee, ...id, ...account, ...reference, ...EITHER_ACCOUNT]);
  const spare = columns.filter(
    (column) => column.hasNumbers && !column.hasDates && !taken.includes(column) && !OTHER_MONEY.test(column.key),
  );
  return spare.filter((column, index) => !spare.slice(0, index).some((earlier) => earlier.equals(column)));
}

/** The one candidate that fits better than every other. */
function bestOf(
  candidates: readonly AmountColumns[],
  fitOf: (candidate: AmountColumns) => number,
): AmountColumns | undefined {
  const [best, next] = candidates
    .map((candidate) => ({ candidate, fits: fitOf(candidate) }))
    .sort((one, other) => other.fits - one.fits);
  return best && best.fits > (next?.fits ?? 0) ? best.candidate : undefined;
}

/**
 * The columns that the cells settle: those that a running balance follows; or a column of negative amounts beside one of
 * positive amounts; or the only column of amounts. Nothing if they leave it open.
 */
export function amountsByContent(columns: readonly SampledColumn[]): AmountColumns | undefined {
  const spare = spareNumbers(columns);
  const singles = spare.map((amount): AmountColumns => ({ amount })).filter(coversMostRows);
  const pairs = spare
    .flatMap((amount) => spare.filter((debit) => exclude(amount, debit)).map((debit) => ({ amount, debit })))
    .filter(coversMostRows);
  const balances = columns.filter((column) => column.hasNumbers && !column.hasDates);
  const followedBy = (candidate: AmountColumns): number => {
    const sizes = sizesOf(candidate);
    const others = balances.filter((balance) => balance !== candidate.amount && balance !== candidate.debit);
    // A constant, such as 1 beside a row's number, is followed by chance.
    if (new Set(sizes).size === 1 && !candidate.amount?.hasAmounts) return 0;
    return Math.max(0, ...others.map((balance) => balanceFit(sizes, balance, candidate.debit !== undefined)));
  };
  const proved = bestOf([...singles, ...pairs], followedBy);
  if (proved) return proved;

  const money = spare.filter((column) => column.hasAmounts);
  const isAll = (column: SampledColumn, sign: bigint): boolean => column.sizes.every((size = 0n) => size * sign >= 0n);
  if (money.length === 2 && pairs.length > 0) {
    return pairs.find(
      ({ amount, debit }) => money.includes(amount) && money.includes(debit) && isAll(amount, 1n) && isAll(debit, -1n),
    );
  }
  const worded = spare.filter((column) => AMOUNT_WORD.test(column.key));
  const [only, rival] = worded.length > 0 ? worded : money;
  if (!only || rival || pairs.some(({ amount }) => amount === only)) return undefined;
  return singles.find(({ amount }) => amount === only);
}
