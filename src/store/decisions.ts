import { invariant } from '../core/errors.js';
import { damaged } from './damaged.js';
import { hashJson } from './files.js';
import { isSound, type Seals } from './seals.js';
import { nowMicros, type Store } from './store.js';

/** An order in a decision. `amount` is in minor units, as text. */
export interface DecidedOrder {
  order: string;
  orderNumber: string | null;
  amount?: string | undefined;
}

/** A processor's balance or a bank account at a close. Amounts are minor units, as text. */
export interface SealedAccount {
  role: 'clearing' | 'bank';
  party: string | null;
  currency: string;
  /** How its balance on the books' first day is known. */
  basis: 'stated' | 'implied' | 'given' | 'unknown';
  /** Set if that is implied only by payouts whose amounts no row states. */
  isUnchecked?: true;
  /** That balance, if the user gave it. */
  given?: string;
  closing: string;
  /** What its files state at the month's end, if they state any balance. */
  stated?: string;
}

interface CloseDetails {
  timezone: string;
  /** The position of the close of the month before, or 0. */
  previous: number;
  /** The last of the job's decisions that it took into account, or 0. */
  lastDecision: number;
  /** The hash of the part that holds the month's postings. */
  postings: string;
  /** The opening balances as the user typed them. */
  opening: Record<string, string>;
  cashAccounts: SealedAccount[];
  /** The names that the user gave to the journal's accounts. */
  accounts: Record<string, string>;
  openBreaks: number;
  notes: string[];
}

/** The details that each kind of decision holds. A new kind is one more entry here, and needs no migration. */
interface DetailsByKind {
  /** The subject is a break's id, and `facts` is a hash of its facts. `account` is where it is written off to. */
  accept: { facts: string; account?: string };
  /** The subject is a break's id, and the reason is the note, which may be empty. Null removes what was set before. */
  note: { assignee?: string | null; followUp?: string | null };
  /** The subject is a payment, written like a break's id. `currency` and `amount` are the payment's. */
  match: { currency: string; amount: string; orders: DecidedOrder[] };
  /** The same subject, and the orders that it is not for. */
  reject: { orders: DecidedOrder[] };
  /** The subject is a record, written like a break's id. `chosen` is its version in words, and the others are hashes. */
  choose: { chosen: string; version: string; overruled: string[] };
  /** The subject is `rule:` and the text. `lines` are the unexplained ones that it covered in the run. */
  bank_rule: { text: string; label: string; lines: string[] };
  /** The subject is a file's name. */
  forget: { role: string; sha256: string };
  /** The subject is a month, such as `2026-01`, and the run is the one at its cutoff. */
  close: CloseDetails;
  /** The same subject, and the position of its close. */
  reopen: { close: number };
  /** The subject is the position of the decision that it takes back. */
  undo: Record<string, never>;
}

export type DecisionKind = keyof DetailsByKind;

export interface NewDecision<Kind extends DecisionKind = DecisionKind> {
  kind: Kind;
  /** The job, as `Run.series` names it. */
  series: string;
  /** What it is about. */
  subject: string;
  details: DetailsByKind[Kind];
  by: string;
  reason: string;
  /** The run that the person was looking at. */
  run: string;
}

export interface Decision<Kind extends DecisionKind = DecisionKind> extends NewDecision<Kind> {
  /** Counts up through the home's decisions. */
  position: number;
  decidedAt: number;
  seal: string;
}

export interface DecisionFilter<Kind extends DecisionKind = DecisionKind> {
  kind?: Kind | undefined;
  series?: string | undefined;
  subject?: string | undefined;
  /** Reads the log as it was just before this time. Default: as it is now. */
  before?: number | null | undefined;
  /** Reads the log as it was once it had the entry at this position. */
  upTo?: number | undefined;
}

export const isOfKind = <Kind extends DecisionKind>(decision: Decision, kind: Kind): decision is Decision<Kind> =>
  decision.kind === kind;

/** An entry as SQLite holds it, and as its seal covers it. */
export type DecisionRow = Omit<Decision, 'details' | 'seal'> & { details: string };

const SELECT = `
  SELECT position, kind, series, subject, details, decided_by AS "by", reason, run, decided_at AS decidedAt
  FROM decisions`;

/** Who decided what, when and why. Entries are sealed, and never change or go: an undo is another entry. */
export class Decisions {
  readonly #store: Store;
  readonly #seals: Seals;

  constructor(store: Store, seals: Seals) {
    this.#store = store;
    this.#seals = seals;
  }

  /** All or none. They are on the disk when it returns. `check` may refuse them, and nobody can decide meanwhile. */
  addAll<Kind extends DecisionKind>(decisions: readonly NewDecision<Kind>[], check?: () => void): Decision<Kind>[] {
    return this.#store.durableTransaction(() => {
      check?.();
      return decisions.map((decision) => this.#append(decision));
    });
  }

  /** The position of a job's last entry, or 0. */
  last({ series, before = null }: { series: string; before?: number | null }): number {
    const query = 'SELECT max(position) FROM decisions WHERE series = ? AND decided_at < coalesce(?, decided_at + 1)';
    return this.#store.column<number | null>(query, series, before)[0] ?? 0;
  }

  /** Oldest first, with those that were undone. It throws rather than give an entry that does not match its seal. */
  list<Kind extends DecisionKind>({
    kind,
    series,
    subject,
    before,
    upTo,
  }: DecisionFilter<Kind> = {}): Decision<Kind>[] {
    const query = `${SELECT}
      WHERE kind = coalesce(?, kind) AND series = coalesce(?, series) AND subject = coalesce(?, subject)
        AND decided_at < coalesce(?, decided_at + 1) AND position <= coalesce(?, position)
      ORDER BY position`;
    const wanted = [kind, series, subject, before, upTo].map((value) => value ?? null);
    const rows = this.#store.all<DecisionRow>(query, ...wanted);
    return rows.map((row) => {
      const seal = this.#matchingSeal(row);
      if (!seal) throw damaged(`the decision about ${row.subject} does not match its seal`);
      return { ...row, details: JSON.parse(row.details), seal } as Decision<Kind>;
    });
  }

  /** Like `list`, without the undos and what they took back. */
  inForce<Kind extends DecisionKind>(filter: DecisionFilter<Kind>): Decision<Kind>[] {
    const undos = this.list({ ...filter, kind: 'undo', subject: undefined });
    const undone = new Set(undos.map(({ subject }) => Number(subject)));
    return this.list(filter).filter(({ kind, position }) => kind !== 'undo' && !undone.has(position));
  }

  /** A job's entries as they are stored, oldest first, for a bundle to carry. */
  rowsOf(series: string): DecisionRow[] {
    return this.#store.all(`${SELECT} WHERE series = ? ORDER BY position`, series);
  }

  /** Every entry, with whether it matches its seal. */
  check(): (Pick<Decision, 'position' | 'kind' | 'subject'> & { isIntact: boolean })[] {
    return this.#store.all<DecisionRow>(`${SELECT} ORDER BY position`).map((row) => {
      const { position, kind, subject } = row;
      return { position, kind, subject, isIntact: this.#matchingSeal(row) !== undefined };
    });
  }

  #append<Kind extends DecisionKind>(decision: NewDecision<Kind>): Decision<Kind> {
    const { kind, series, subject, details, by, reason, run } = decision;
    if (kind === 'undo') this.#assertUndoable(series, Number(subject));
    const insert = 'INSERT INTO decisions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)';
    this.#store.run(insert, kind, series, subject, JSON.stringify(details), by, reason, run, nowMicros());
    // Seal it as SQLite holds it: text that is not valid Unicode changes on its way in.
    const row = this.#store.get(`${SELECT} WHERE position = last_insert_rowid()`) as DecisionRow;
    const seal = this.#seals.append('decision', String(row.position), { record: hashJson(row) });
    return { ...row, kind, details, seal };
  }

  /** An undo is never undone: the decision is made again instead. */
  #assertUndoable(series: string, position: number): void {
    const query = "SELECT 1 FROM decisions WHERE position = ? AND series = ? AND kind <> 'undo'";
    invariant(this.#store.get(query, position, series), 'an undo names an earlier decision of its own job');
  }

  #matchingSeal(row: DecisionRow): string | undefined {
    const subject = String(row.position);
    const entry = this.#seals.find('decision', subject) ?? this.#seals.find('acceptance', subject);
    if (!entry || !isSound(entry)) return undefined;
    const sealed = entry.kind === 'acceptance' ? asInFormat1(row) : row;
    return entry.content === JSON.stringify({ record: hashJson(sealed) }) ? entry.seal : undefined;
  }
}

/** Format 1 sealed an acceptance as a row of a table of its own. Null if this row was never one. */
function asInFormat1({ kind, subject, details, decidedAt, ...same }: DecisionRow): object | null {
  const facts = /^\{"facts":"(\w*)"\}$/.exec(details)?.[1];
  if (kind !== 'accept' || facts === undefined) return null;
  return { ...same, breakId: subject, facts, acceptedAt: decidedAt };
}
