import type { ColumnRef, Mapping } from '../../files/mapping/mapping.js';
import type { ReadOptions } from '../../files/read/options.js';

// The language in which a source describes its exports. It refers to columns as a user's mapping does.

export type Feed = 'order' | 'capture' | 'refund';

/**
 * A shop's word that an order owes nothing. Only a `cancellation` has a time of its own. The others hold while the shop
 * shows that status, and a `void` only if the order was not paid after all.
 */
export const CANCELLATIONS = ['cancellation', 'cancelled_status', 'void'] as const;

/** The `gateway` that moves no money. */
export const TEST_GATEWAY = 'test';

/** The kinds of row that deliver to each feed. Only the first of each, and a `refund_total`, can count as money. */
export const DELIVERED_KINDS = {
  order: ['order', ...CANCELLATIONS],
  capture: ['capture', 'capture_reversal', 'partial_capture_reversal', 'change', 'capture_share'],
  refund: ['refund', 'refund_reversal', 'refund_total', 'capture_refund_check', 'order_refund_check'],
} as const satisfies Record<Feed, readonly string[]>;

/** Stated totals, which are only held against the refunds. */
const CHECKS = ['capture_refund_check', 'order_refund_check'] as const;
export const RUNNING_TOTALS = ['refund_total', ...CHECKS] as const;

export type Kind =
  | (typeof DELIVERED_KINDS)[Feed][number]
  | ('fee' | 'dispute' | 'dispute_reversal' | 'payout' | 'payout_reversal')
  | ('reserve' | 'transfer' | 'adjustment' | 'conversion' | 'hold' | 'release' | 'deposit')
  | ('purchase' | 'purchase_refund' | 'authorization' | 'attempt' | 'later_stage')
  | ('line_item' | 'free_order' | 'memo' | 'test' | 'unknown');

/** States from which money never comes to count. */
export const FINAL_STATES = ['failed', 'canceled', 'denied'] as const;

/** Why money does not count. A row in an `unknown` state is of an unknown kind. */
type State = (typeof FINAL_STATES)[number] | 'pending' | 'authorized' | 'won' | 'memo' | 'unknown';

/** The sum of the filled cells. It is empty if all are. */
export interface Money {
  currency: ColumnRef;
  plus?: ColumnRef[];
  minus?: ColumnRef[];
  /** It gives way to the last choice, if that has an amount in the same currency. */
  onlyIfConverted?: boolean;
}

export const money = (amount: ColumnRef, currency: ColumnRef): Money => ({ currency, plus: [amount] });

/** The same with its sign turned. */
export const negated = (amount: ColumnRef, currency: ColumnRef): Money => ({ currency, minus: [amount] });

/** What the buyer paid before a conversion. Without one, the row's own amount is the surer. */
export const beforeConversion = (amount: ColumnRef, currency: ColumnRef): Money => ({
  ...money(amount, currency),
  onlyIfConverted: true,
});

/** A pattern that any of these fits. */
export const anyOf = (...patterns: string[]): RegExp => new RegExp(patterns.join('|'));

export const first = (...columns: ColumnRef[]): ColumnRef => ({ first: columns });

/** Where an entry's values come from. Of several `Money`, the first that is filled is taken. */
interface Fields {
  id: ColumnRef;
  /** For a row without an id: the start of one that goes on with its time, amount and occurrence in the file. */
  idStem: ColumnRef[];
  /** What other downloads may call the row: a balance transaction's id, or an order's name. */
  alias: ColumnRef;
  /** The order, unless the user names another column. */
  order: ColumnRef;
  /** The order's name beside its id. */
  orderName: ColumnRef;
  /** What an order's gateways were told to call its payments. A cell may list several. */
  paymentNames: ColumnRef[];
  /** What the shop says that it has refunded on an order. */
  statedRefunds: Money[];
  /** What the shop says that the customer still owes. It is negative if the shop owes the customer. */
  outstanding: Money[];
  /** The sales tax within an order's total. */
  tax: Money[];
  /** The capture or payment that a refund names. */
  parent: ColumnRef;
  /** The payment that a capture or dispute belongs to. */
  payment: ColumnRef;
  /** A text in which `paymentPattern` finds that payment. It comes before `payment`. */
  paymentIn: ColumnRef;
  /** The id that a reversal names, or of the capture that a share is part of. */
  undoes: ColumnRef;
  /** In the order's currency. Where a row has only a `net`, that and its fee stand in. */
  amount: Money[];
  /** The currency that the buyer paid in. Default: that of the first `amount`. */
  buyerCurrency: ColumnRef;
  /** What the buyer paid or got back in that currency, where `amount` is what was paid out. It may be the whole order's. */
  buyerAmount: Money[];
  /** `lost`, if the row says that its dispute was decided against the shop. */
  disputeStatus: ColumnRef;
  postedAt: ColumnRef;
  /** Default: `postedAt`. */
  receivedAt: ColumnRef;
  /** When the row's state began, where later rows under its id revise it. */
  stateAt: ColumnRef;

  /** Who paid, or who placed the order. Like `texts`, these may reach a table only as hashes. */
  payerEmail: ColumnRef;
  payerName: ColumnRef;
  /** Free texts that may quote an order: a description, a note, a subject, an item's title. */
  texts: ColumnRef[];
  /** How the customer chose to pay for an order, in the shop's words. */
  paymentMethod: ColumnRef;
  /** When the shop took an order for paid. */
  paidAt: ColumnRef;

  account: ColumnRef;
  /** The payout or batch that settles the row. */
  batch: ColumnRef;
  /** Of that payout: `pending` until the row is in one, and `failed` or `canceled` if it never reached the bank. */
  payoutStatus: ColumnRef;
  /** What the bank may quote of a payout. */
  reference: ColumnRef;
  /** The day on which the payout is due at the bank. */
  dueOn: ColumnRef;
  /** The same as a time: midnight UTC, printed in the zone of the download. */
  dueAt: ColumnRef;
  /** In the processor's balance. A row with neither `gross` nor `net` does not move it. A fee is positive if a cost. */
  gross: Money[];
  fee: Money[];
  net: Money[];
  /** The processor's balance after the row. A gap in it is a break. */
  balance: Money[];
}

/** `null` takes a field of the layout away. */
export type Overrides = { [Name in keyof Fields]?: Fields[Name] | null };

/** Lower-case texts, of which `''` is an empty or absent cell; or a pattern for the whole lower-case text. */
export type Test = readonly string[] | RegExp | { not: Test };

/** Tests that must all hold, of the layout's `cells`, of `sign` (`+`, `-`, `0` or empty) and, for states, of `kind`. */
export type When = Readonly<Record<string, Test>>;

export interface KindRule {
  kind: Kind;
  when: When;
  fields?: Overrides;
}

/** What the rules ask of a report. Parsing stores it with each file, so that no rule needs a list of reports. */
export interface ReportTraits {
  /**
   * Its rows are bookings. A later one may repeat an id but never revises its amount, and since a spreadsheet drops
   * their seconds, a row without an id is known by its minute.
   */
  isJournal?: boolean;
  /** Its batches are payouts that were made, whether or not a row states them. */
  namesPayouts?: boolean;
  /** It has no batches, and is left out of the settlement beside a report that has. */
  isUnbatched?: boolean;
  /** It has one row for each payment, with its refunds as a total. Only the payment's id pairs it with other reports. */
  listsWholePayments?: boolean;
  /**
   * Set if its rows have no ids, and one download may know their orders by id while another knows them by name. It says
   * which file would tell whether two such rows are the same money.
   */
  unpairedRemedy?: string;
}

export interface Layout extends ReportTraits {
  /** Its id, which is stored with each row. Layouts that are spellings of one report share it. */
  report: string;
  /** In a sentence: "a Stripe itemized report". */
  title: string;
  processor: string;
  /** Where reports have the same id, the lowest decides. */
  precedence: number;
  /** The columns without which it cannot be read. It is recognised by them. */
  needs: ColumnRef[];
  /** The one of them that sets it apart. A file without it is some other layout, whatever else it has. */
  knownBy?: ColumnRef;
  /** Set in a user's layout, which fits a file only if it has all of these. */
  header?: ColumnRef[];
  /** How its files are read, in place of the run's options. */
  reading?: ReadOptions;
  /** Set if its rows are bank lines, which the reader of statements takes from these columns. */
  statement?: Mapping;
  /** How to get a download that has them. */
  remedy: string;
  /** The columns that `--order-key KEY` may mean. */
  orderKeys?: string[];
  /** How to get the order into a download that lacks it. */
  orderRemedy?: string;
  /** Times are UTC, or in a zone that the user must give. Default: each states its own. */
  times?: 'utc' | 'unix' | 'local';
  /** Amounts are integers, with these exponents in place of ISO 4217's. Default: decimals in major units. */
  exponents?: Readonly<Record<string, number>>;
  /** A column of amounts that never have three decimals, so that `1,500` shows how the file groups digits. */
  groupedColumn?: ColumnRef;
  /** Set if nobody has checked which sign its fees have. It says what to do if those of all payments are negative. */
  feeRemedy?: string;
  /** The column of the currency, if a download may lack it. The reading option `inputCurrency` then stands in. */
  optionalCurrency?: ColumnRef;
  /** Amounts have fractions of the minor unit, which are rounded. Default: such an amount is unreadable. */
  isRounded?: boolean;
  /** What it prints in place of an amount. */
  noAmount?: string;
  /** The part of `reference` that is one. */
  referencePattern?: RegExp;
  /** The part of `paymentIn` that is the payment's id. */
  paymentPattern?: RegExp;
  /** The cells that rules test. `type` is the processor's own word for the row. */
  cells: { type?: ColumnRef; gateway?: ColumnRef } & Record<string, ColumnRef>;
  /** What its `gateway` cell calls the gateway that moves no money. */
  testGateway?: RegExp;
  /** Its order column holds nothing but orders. Other exports have a free field there, which may name a customer. */
  namesOwnOrders?: boolean;
  fields: Partial<Fields>;
  /** The orders that the shop shows as waiting for their payment: those that any of these fits. */
  awaitsPayment?: When[];
  /** The first rule that applies decides. A row that none fits is of an unknown kind. */
  kinds: KindRule[];
  /** The first rule that applies decides. A row that none fits, or one with a null state, stands. */
  states?: { state: State | null; when: When }[];
  /** Further entries that a standing row gives, if their amount is not zero. Each id is the row's, with the suffix. */
  also?: (KindRule & { suffix: string })[];
  /** One of its captures may list several orders. */
  sharesCaptures?: boolean;
  /** It shows orders as they were on the day of the download, which the latest time in these columns stands in for. */
  snapshotTimes?: ColumnRef[];
  /** It has only the orders that changed, each as it has been since its own snapshot time. */
  listsChanges?: boolean;
}
