import { type Mention, type Phrase, type Spelling, spell, type Words } from './phrases.js';

export interface Place {
  file: string;
  line?: number | undefined;
}

export interface Fault {
  /** A stable name for programs, such as `missing_column`. */
  code: string;
  at?: Place | undefined;
  problem: string;
  /**
   * Give it whenever `problem` quotes what a file holds, which may be a customer's name or address. Alerts, logs and
   * the store get these words instead.
   */
  problemWithoutCells?: string | undefined;
  remedy: string;
  /** The same for `remedy`. */
  remedyWithoutCells?: string | undefined;
  /** Takes the place of a `remedy` that names a command, for a caller of the HTTP API. */
  remedyInApi?: string | undefined;
  /** The faults of the run's other bad files. */
  others?: Fault[] | undefined;
  /** How many bad files there were beyond those. */
  undescribed?: number | undefined;
  /** The key of the option that is wrong, or that would help, such as `reading.dateOrder`. */
  option?: string | undefined;
  /** Those of its texts that name options, in a form that any interface can spell. The texts themselves name flags. */
  phrases?: Partial<Record<TextName, Phrase>> | undefined;
}

const TEXTS = ['problem', 'problemWithoutCells', 'remedy', 'remedyWithoutCells'] as const;
type TextName = (typeof TEXTS)[number];

/** A fault whose texts may name options. */
export interface FaultInWords extends Omit<Fault, TextName> {
  problem: Words;
  problemWithoutCells?: Words | undefined;
  remedy: Words;
  remedyWithoutCells?: Words | undefined;
}

export function faultOf({ phrases: earlier = {}, ...given }: FaultInWords): Fault {
  const fault: FaultInWords = given;
  for (const name of TEXTS) {
    const text = given[name];
    // A fault that is copied with another text must not keep the phrase of the old one.
    const phrase = typeof text === 'string' ? [earlier[name]].find((old) => old && spell(old) === text) : text;
    if (!phrase) continue;
    fault[name] = spell(phrase);
    const mention = phrase.find((part) => typeof part !== 'string');
    if (!mention) continue;
    fault.option ??= mention.key;
    fault.phrases = { ...fault.phrases, [name]: phrase };
  }
  return fault as Fault;
}

/** A fault as an interface other than the command line shows it. */
export function spelledFault(fault: Fault, spelling: Spelling): Fault {
  const texts = Object.entries(fault.phrases ?? {}).map(([name, phrase]) => [name, spell(phrase, spelling)]);
  const others = fault.others?.map((other) => spelledFault(other, spelling));
  return { ...fault, ...Object.fromEntries(texts), ...(others && { others }) };
}

/** A fault for a caller that has some options under other names, as `inspect` has one `mapping` for any feed. */
export function withOptionsRenamed(fault: Fault, rename: (mention: Mention) => Mention): Fault {
  const renamed = (phrase: Phrase): Phrase => phrase.map((part) => (typeof part === 'string' ? part : rename(part)));
  const texts = Object.entries(fault.phrases ?? {}).map(([name, phrase]) => [name, renamed(phrase)]);
  const others = fault.others?.map((other) => withOptionsRenamed(other, rename));
  const option = fault.option && rename({ key: fault.option }).key;
  return faultOf({ ...fault, ...Object.fromEntries(texts), ...(option && { option }), ...(others && { others }) });
}

function describeOne({ at, problem, remedy }: Fault): string {
  if (!at) return `${problem}\n${remedy}`;
  const place = at.line === undefined ? at.file : `${at.file}:${at.line}`;
  return `${place}: ${problem}\n${remedy}`;
}

/** A fault as one message. */
export function describeFault(fault: Fault): string {
  const { others = [], undescribed } = fault;
  const rest = undescribed ? [`More files cannot be used: ${undescribed}.`] : [];
  return [...[fault, ...others].map(describeOne), ...rest].join('\n');
}

/** A failure that daybook can explain: where, what, and what to do next. A retry may help. */
export class DaybookError extends Error {
  override name = 'DaybookError';
  readonly fault: Fault;
  readonly code: string;

  constructor(given: FaultInWords, options?: ErrorOptions) {
    const fault = faultOf(given);
    super(describeFault(fault), options);
    this.fault = fault;
    this.code = fault.code;
  }
}

/** Bad usage or input. It is never retried, and a command exits with status 2. */
export class InputError extends DaybookError {
  override name = 'InputError';
}

/** An error of the same class, with its fault in other words. One that names no option is left as it is. */
export function reworded(error: unknown, reword: (fault: Fault) => Fault): unknown {
  if (!(error instanceof DaybookError)) return error;
  if (![error.fault, ...(error.fault.others ?? [])].some(({ phrases }) => phrases)) return error;
  const Kind = error.constructor as typeof DaybookError;
  return new Kind(reword(error.fault), error.cause === undefined ? {} : { cause: error.cause });
}

/** Past this many, one cause is usually behind them all. */
const MOST_FILES_DESCRIBED = 25;

const isBadFile = (error: unknown): error is InputError => error instanceof InputError && error.fault.at !== undefined;

/** The first of several errors. If it is about a bad file, it also describes every other bad file among them. */
export function asOneError(errors: readonly unknown[]): unknown {
  const badFiles = errors.filter(isBadFile);
  if (badFiles.length < 2 || !isBadFile(errors[0])) return errors[0];

  const byPlace = new Map<string, Fault>();
  let undescribed = 0;
  for (const { fault } of badFiles) {
    const { others = [], undescribed: more = 0, ...own } = fault;
    // Two steps may meet the same fault.
    for (const each of [own, ...others]) byPlace.set(describeOne(each), each);
    undescribed += more;
  }
  const faults = [...byPlace.values()];
  const [first, ...others] = faults.slice(0, MOST_FILES_DESCRIBED);
  undescribed += Math.max(0, faults.length - MOST_FILES_DESCRIBED);
  return new InputError({ ...(first as Fault), others, ...(undescribed > 0 && { undescribed }) });
}

export const badOption = (problem: Words, remedy: Words): InputError =>
  new InputError({ code: 'bad_option', problem, remedy });

/** The run was stopped on request. */
export class CancelledError extends Error {
  override name = 'CancelledError';

  constructor() {
    super('The run was cancelled.');
  }
}

/** daybook caught itself being wrong. It is never retried, and nothing is published. */
export class InvariantError extends Error {
  override name = 'InvariantError';
}

export function invariant(holds: unknown, promise: string): asserts holds {
  if (!holds) throw new InvariantError(`A self-check failed: ${promise}. This is a bug in daybook; please report it.`);
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export const hasCode = (error: unknown, ...codes: string[]): boolean =>
  error instanceof Error && 'code' in error && codes.includes(String(error.code));
