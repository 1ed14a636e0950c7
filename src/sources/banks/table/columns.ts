// Which column of a table holds what: as the mapping says, else by its heading, else by what its cells settle.

import { InputError } from '../../../core/errors.js';
import { type Words, words } from '../../../core/phrases.js';
import { listed, quoted } from '../../../core/words.js';
import { type FoundCell, findCell, namesIn } from '../../../files/mapping/find.js';
import type { ColumnRef, Mapping } from '../../../files/mapping/mapping.js';
import { mappingOf } from '../../../files/mapping/option.js';
import { missingColumn } from '../../../files/read/columns.js';
import type { Table } from '../../../files/read/model.js';
import { type AmountColumns, amountsByContent, amountsByHeading, balanceFit, sizesOf } from './amounts.js';
import { HEADINGS, type Headed, OTHER_MONEY } from './headings.js';
import { accountColumn, accountInPreamble, currencyOf } from './holder.js';
import { type BankField, mappedColumns } from './mapping.js';
import { headed, type SampledColumn } from './sample.js';

export interface StatementColumns {
  date: FoundCell;
  /** Amounts, or only the credits if there is a column of debits. */
  amount: FoundCell | undefined;
  debit: FoundCell | undefined;
  isInMinorUnits: boolean;
  /** The amounts are in a column of credits or of debits, whether or not the other column is known. */
  isSplit: boolean;
  /** Nothing but their cells showed that these are the amounts. */
  isByContent: boolean;
  /** A charge that moves the balance beside the amount. */
  fee: FoundCell | undefined;
  balance: FoundCell | undefined;
  currency: FoundCell | undefined;
  account: FoundCell | undefined;
  id: FoundCell | undefined;
  texts: FoundCell[];
  /** A heading or the mapping names the texts. Otherwise they are all the columns of words. */
  areTextsNamed: boolean;
  payers: FoundCell[];
  /** Any other column can hold a reference too. */
  otherTexts: FoundCell[];
  directions: FoundCell[];
  states: FoundCell[];
  notices: string[];
}

/** With so few lines, one that is missing spoils most of a balance's steps. */
const FEW_LINES = 3;

/** The column names that mark a statement's header. */
export const expectedColumns = (mapping: Mapping | undefined): string[] => [
  ...Object.values(mappedColumns(mapping)).flatMap(namesIn),
  ...Object.values(HEADINGS).flat(),
];

const cellOf = ({ column }: SampledColumn): FoundCell => ({ ...column, columns: [column] });

class Finder {
  readonly #table: Table;
  readonly #all: readonly SampledColumn[];
  readonly #mapped: Partial<Record<BankField, FoundCell>>;

  constructor(table: Table, columns: readonly SampledColumn[], mapping: Mapping | undefined) {
    this.#table = table;
    this.#all = columns;
    this.#mapped = Object.fromEntries(
      Object.entries(mappedColumns(mapping)).map(([field, ref]) => [field, this.#find(ref)]),
    );
  }

  /** The columns that the mapping does not use. */
  get free(): SampledColumn[] {
    const taken = Object.values(this.#mapped).flatMap(({ columns }) => columns);
    return this.#all.filter(({ column }) => !taken.includes(column));
  }

  mapped(field: BankField): FoundCell | undefined {
    return this.#mapped[field];
  }

  sampled(cell: FoundCell | undefined): SampledColumn | undefined {
    return this.#all.find(({ column }) => column === cell?.columns[0]);
  }

  /** The mapping's cell, or else every column that has one of the field's headings. */
  all(field: Headed): FoundCell[] {
    const mapped = this.mapped(field);
    return mapped ? [mapped] : headed(this.free, HEADINGS[field]).map(cellOf);
  }

  constant(value: string | undefined): FoundCell | undefined {
    return value === undefined ? undefined : this.#find({ value });
  }

  #find(ref: ColumnRef): FoundCell {
    const cell = findCell(this.#table, ref);
    if (cell) return cell;
    const absent = namesIn(ref).find((name) => !findCell(this.#table, name));
    throw missingColumn(this.#table, absent ?? '', 'Correct the mapping.');
  }
}

/** Without a header, the names of columns are their positions, and quote nothing. */
function unsettled(table: Table, field: string, candidates: readonly SampledColumn[], example: Words): InputError {
  const remedy = words`Say where the statement has it, by heading or by position, such as ${example}`;
  if (candidates.length === 0) return missingColumn(table, field, remedy);
  const problem = `the cells of this bank statement do not settle which column is its ${field}`;
  return new InputError({
    code: 'missing_column',
    at: { file: table.file.name, line: table.headerLine },
    problem: `${problem}; there are numbers in ${listed(candidates.map(({ column }) => column.name))}`,
    problemWithoutCells: problem,
    remedy,
  });
}

/** Banks put the day of booking before the value date, and leave neither out once a line is booked. */
function dateColumn(finder: Finder): { cell: FoundCell; isByContent: boolean } | undefined {
  const named = finder.all('date');
  const dated = finder.free.filter((column) => column.hasDates);
  const cell = finder.mapped('date') ?? named.find((each) => finder.sampled(each)?.hasDates);
  if (cell) return { cell, isByContent: false };
  // A spreadsheet's day numbers, for one, look like no date.
  const [first] = named.filter((each) => dated.length === 0 || finder.sampled(each)?.hasNumbers);
  if (first) return { cell: first, isByContent: false };
  const [fullest] = dated.toSorted((one, other) => other.filled.length - one.filled.length);
  return fullest && { cell: cellOf(fullest), isByContent: true };
}

type Amounts = Pick<StatementColumns, 'amount' | 'debit' | 'isInMinorUnits' | 'isSplit' | 'isByContent'>;

function amountColumns(finder: Finder): Amounts | undefined {
  const usual = { isInMinorUnits: false, isByContent: false };
  const amount = finder.mapped('amount') ?? finder.mapped('credit');
  const isOfCredits = (cell: FoundCell | undefined): boolean => {
    const column = finder.sampled(cell);
    return column !== undefined && headed([column], HEADINGS.credit).length > 0;
  };
  if (amount ?? finder.mapped('debit')) {
    const isSplit = (finder.mapped('credit') ?? finder.mapped('debit')) !== undefined || isOfCredits(amount);
    if (!isSplit) return { ...usual, amount, debit: undefined, isSplit };
    return { ...usual, amount: amount ?? finder.all('credit')[0], debit: finder.all('debit')[0], isSplit };
  }
  const [minor] = finder.all('amount_minor');
  if (minor) return { ...usual, amount: minor, debit: undefined, isSplit: false, isInMinorUnits: true };

  const byHeading = amountsByHeading(finder.free);
  const found = byHeading ?? amountsByContent(finder.free);
  if (!found) return undefined;
  const cells = { amount: found.amount && cellOf(found.amount), debit: found.debit && cellOf(found.debit) };
  return {
    ...usual,
    ...cells,
    isSplit: found.debit !== undefined || isOfCredits(cells.amount),
    isByContent: !byHeading,
  };
}

/** Some banks repeat the day's balance, or today's, on every line. That is no running balance. */
function standsStill(amounts: readonly (bigint | undefined)[], { sizes }: SampledColumn): boolean {
  return sizes.some((size, row) => size !== undefined && size === sizes[row + 1] && amounts[row] && amounts[row + 1]);
}

/** The balance after each line, and a fee if the balance shows that the amount does not include it. */
function balanceColumns(finder: Finder, amounts: AmountColumns): Pick<StatementColumns, 'balance' | 'fee'> {
  const sizes = sizesOf(amounts);
  const isSigned = sizes.some((size = 0n) => size < 0n);
  const fitOf = (column: SampledColumn): number => balanceFit(sizes, column, isSigned);
  const spare = finder.free.filter(
    (column) => column.hasNumbers && column !== amounts.amount && column !== amounts.debit,
  );
  const [named] = headed(spare, HEADINGS.balance);
  const column =
    finder.sampled(finder.mapped('balance')) ?? named ?? spare.find((each) => each.hasAmounts && fitOf(each) > 1);
  if (!column) return { balance: finder.mapped('balance'), fee: finder.mapped('fee') };

  const [fee] = finder.all('fee');
  const fees = finder.sampled(fee)?.sizes ?? [];
  const net = sizesOf({ amount: undefined, debit: finder.sampled(fee) }).map(
    (charge = 0n, row) => (sizes[row] ?? 0n) + charge,
  );
  const isCharged = fees.some(Boolean) && balanceFit(net, column, true) > fitOf(column);
  const isRunning = !standsStill(sizes, column) && (isCharged || fitOf(column) > 0 || sizes.length <= FEW_LINES);
  return {
    balance: finder.mapped('balance') ?? (isRunning ? cellOf(column) : undefined),
    fee: finder.mapped('fee') ?? (isCharged ? fee : undefined),
  };
}

export function findColumns(
  table: Table,
  sample: readonly SampledColumn[],
  mapping: Mapping | undefined,
  usualCurrency?: string,
): StatementColumns {
  const finder = new Finder(table, sample, mapping);
  const date = dateColumn(finder);
  if (!date) throw unsettled(table, 'date', [], words`${mappingOf('bank', 'date=Booked on')}`);
  const amounts = amountColumns(finder);
  if (!amounts) {
    const numeric = sample.filter((column) => column.hasNumbers && !column.hasDates);
    throw unsettled(
      table,
      'amount',
      numeric,
      words`${mappingOf('bank', 'amount=4')}, or for two columns ${mappingOf('bank', 'debit=4')} ${mappingOf('bank', 'credit=5')}`,
    );
  }
  const sampled = (...cells: (FoundCell | undefined)[]): SampledColumn[] =>
    cells.flatMap((cell) => finder.sampled(cell) ?? []);
  const { balance, fee } = balanceColumns(finder, {
    amount: finder.sampled(amounts.amount),
    debit: finder.sampled(amounts.debit),
  });
  const stated = finder.mapped('currency')
    ? undefined
    : currencyOf(table, finder.free, sampled(amounts.amount, amounts.debit, balance));
  const currency =
    finder.mapped('currency') ??
    (typeof stated === 'object' ? cellOf(stated) : finder.constant(stated ?? usualCurrency));
  const payers = finder.all('payer');
  const ownAccount = accountColumn(finder.free, sampled(...payers));
  const account =
    finder.mapped('account') ?? finder.constant(accountInPreamble(table)) ?? (ownAccount && cellOf(ownAccount));
  const [id] = finder.all('id');
  const [named, directions, states] = [finder.all('reference'), finder.all('direction'), finder.all('status')];

  const taken = sampled(
    date.cell,
    amounts.amount,
    amounts.debit,
    balance,
    fee,
    currency,
    account,
    id,
    ...named,
    ...payers,
  );
  const others = finder.free.filter((column) => !taken.includes(column) && !column.hasDates && !column.hasAmounts);
  const isWords = (column: SampledColumn): boolean =>
    column.filled.some((cell) => /\p{L}{2}/u.test(cell)) &&
    !OTHER_MONEY.test(column.key) &&
    !sampled(...directions, ...states).includes(column);
  const unnamed = named.length + payers.length > 0 ? [] : others.filter(isWords);
  const found = { ...amounts, date: date.cell };
  return {
    ...found,
    balance,
    fee,
    currency,
    account,
    id,
    texts: [...named, ...unnamed.map(cellOf)],
    areTextsNamed: unnamed.length === 0,
    payers,
    otherTexts: others.filter((column) => !unnamed.includes(column)).map(cellOf),
    directions,
    states,
    notices: date.isByContent || amounts.isByContent ? [foundByContent(found)] : [],
  };
}

function foundByContent({ date, amount, debit }: Pick<StatementColumns, 'date' | 'amount' | 'debit'>): string {
  const roles = { date, [debit ? 'credits' : 'amount']: amount, debits: debit };
  const found = Object.entries(roles).flatMap(([role, cell]) => (cell ? `${quoted(cell.name)} as the ${role}` : []));
  return `its columns were found by their cells: ${found.join(', ')}`;
}
