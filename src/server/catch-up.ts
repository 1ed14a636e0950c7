import { describeFailure, type Failure } from '../core/failure.js';
import { inputsOf, pendingDecisions } from '../reconcile/breaks/decisions/pending.js';
import { repeatRun } from '../runs/repeat.js';
import type { Operator } from '../schedule/service/operator.js';
import { listingOfFiles, type Run } from '../store/runs.js';

/** How a run's figures stand to the decisions of its job. */
export interface CatchUpState {
  /** The newest run of the same files and settings. It is the run itself until one has taken in later decisions. */
  run: string;
  /** How many decisions that run lacks. */
  waiting: number;
  /** Whether a run that takes them in is going, or is about to start. */
  isUnderWay: boolean;
  /** Why the last such run failed. */
  failure: Failure | null;
}

/** Somebody who works down a list decides again within this time, and one run can then serve both decisions. */
const PAUSE_MS = 1500;
const RUNS_LOOKED_AT = 100;

/** The run that listed the files. Its repeats share it. */
const originOf = (run: Run): string => listingOfFiles(run).run;

/**
 * Brings a run's figures up to date with the matches, rejections, choices and bank rules that were decided since, by
 * repeating it. Only one such run goes at a time, and it takes in every decision that is there when it starts.
 */
export class CatchUps {
  readonly #operator: Operator;
  /** By origin, in the order asked. */
  readonly #asked = new Map<string, Run>();
  readonly #failures = new Map<string, Failure>();
  #going: string | undefined;
  #timer: NodeJS.Timeout | undefined;
  #isClosed = false;

  constructor(operator: Operator) {
    this.#operator = operator;
  }

  stateOf(run: Run): CatchUpState {
    const origin = originOf(run);
    const newest = this.#newestLike(run);
    const waiting = this.#waitingIn(newest);
    const isUnderWay = this.#going === origin || this.#asked.has(origin);
    const failure = waiting > 0 && !isUnderWay ? this.#failures.get(origin) : undefined;
    return { run: newest.id, waiting, isUnderWay, failure: failure ?? null };
  }

  /** Call it after any decision. It does nothing if the figures need no run. */
  ask(run: Run): void {
    if (this.#waitingIn(this.#newestLike(run)) === 0 && this.#going !== originOf(run)) return;
    this.#asked.set(originOf(run), run);
    this.#pause();
  }

  close(): void {
    this.#isClosed = true;
    clearTimeout(this.#timer);
  }

  #newestLike(run: Run): Run {
    const { job, series } = run;
    const completed = this.#operator.home.runs.list({ job, series, status: 'completed', limit: RUNS_LOOKED_AT });
    return completed.find((other) => originOf(other) === originOf(run)) ?? run;
  }

  #waitingIn(run: Run): number {
    const { home } = this.#operator;
    return pendingDecisions(home, run, inputsOf(home, run)).length;
  }

  #pause(): void {
    clearTimeout(this.#timer);
    if (!this.#isClosed) this.#timer = setTimeout(() => this.#takeNext(), PAUSE_MS).unref();
  }

  async #takeNext(): Promise<void> {
    const [next] = this.#asked;
    if (!next || this.#going !== undefined) return;
    const [origin, run] = next;
    this.#asked.delete(origin);
    this.#failures.delete(origin);
    this.#going = origin;
    try {
      const newest = this.#newestLike(run);
      if (this.#waitingIn(newest) > 0) await this.#repeat(newest);
    } catch (error) {
      this.#failures.set(origin, describeFailure(error));
    }
    this.#going = undefined;
    this.#pause();
  }

  /** The operator answers as soon as a run has started, and this waits for its end. */
  #repeat(run: Run): Promise<unknown> {
    const { home, start } = this.#operator;
    return new Promise((resolve, reject) => {
      start((options) => {
        const repeating = repeatRun(home, run, options);
        resolve(repeating);
        return repeating;
      }).catch(reject);
    });
  }
}
