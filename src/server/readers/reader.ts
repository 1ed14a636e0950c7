import { type ChildProcess, fork } from 'node:child_process';
import { constants, getPriority, setPriority } from 'node:os';
import pLimit, { type LimitFunction } from 'p-limit';
import { DaybookError } from '../../core/errors.js';
import { reviveFailure } from '../../core/failure.js';
import type { Order, Reply } from './process.js';
import type { TaskName, TaskRequest, TaskResult } from './tasks.js';

export interface ReaderLimits {
  atOnce: number;
  waiting: number;
  seconds: number;
  /** Gives way to the worker and to other readers when the cores are busy. */
  yields: boolean;
}

const STOP_GRACE_MS = 5000;

const unavailable = (code: string, problem: string): DaybookError =>
  new DaybookError({ code, problem, remedy: 'Try again in a moment.' });

/**
 * Runs library calls in a process of its own, started on first use. In the server's process they would share the
 * worker's event loop, its DuckDB and Node's four threads, and each would wait for the other.
 */
export class Reader {
  readonly #home: string;
  readonly #limits: ReaderLimits;
  readonly #inTurn: LimitFunction;
  readonly #awaited = new Map<number, (reply: Reply | undefined) => void>();
  #started: { child: ChildProcess; ended: Promise<void> } | undefined;
  #ordersSent = 0;
  #isClosed = false;

  constructor(home: string, limits: ReaderLimits) {
    this.#home = home;
    this.#limits = limits;
    this.#inTurn = pLimit(limits.atOnce);
  }

  get isBusy(): boolean {
    return this.#inTurn.activeCount > 0;
  }

  async call<Name extends TaskName>(
    task: Name,
    request: TaskRequest<Name>,
    signal?: AbortSignal,
  ): Promise<TaskResult<Name>> {
    const { waiting, seconds } = this.#limits;
    if (this.#inTurn.pendingCount >= waiting) throw unavailable('busy', 'too many requests are being worked on');
    const reply = await this.#inTurn(async () => {
      signal?.throwIfAborted();
      if (this.#isClosed) return undefined;
      const timeout = AbortSignal.timeout(seconds * 1000);
      const answer = await this.#ask(task, request, signal ? [signal, timeout] : [timeout]);
      if (!timeout.aborted || (answer && 'result' in answer)) return answer;
      const remedy = 'The command line has no such limit.';
      throw new DaybookError({ code: 'too_slow', problem: `the request took longer than ${seconds} s`, remedy });
    });
    if (!reply) throw unavailable('reader_stopped', 'the process that was working on the request stopped');
    if ('failure' in reply) throw reviveFailure(reply.failure);
    return reply.result as TaskResult<Name>;
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    if (!this.#started) return;
    const { child, ended } = this.#started;
    const overdue = setTimeout(() => child.kill('SIGKILL'), STOP_GRACE_MS);
    if (child.connected) child.disconnect();
    await ended;
    clearTimeout(overdue);
  }

  /** A cancelled task keeps its turn until it has really stopped. */
  async #ask(task: TaskName, request: unknown, signals: AbortSignal[]): Promise<Reply | undefined> {
    this.#started ??= this.#start();
    const { child } = this.#started;
    const id = ++this.#ordersSent;
    // If the process has gone, its end answers every order.
    const send = (order: Order): void => void child.send(order, () => {});
    const cancel = (): void => send({ id, cancel: true });
    const reply = new Promise<Reply | undefined>((resolve) => this.#awaited.set(id, resolve));
    send({ id, task, request });
    for (const signal of signals) signal.addEventListener('abort', cancel);
    return reply.finally(() => {
      this.#awaited.delete(id);
      for (const signal of signals) signal.removeEventListener('abort', cancel);
    });
  }

  #start(): { child: ChildProcess; ended: Promise<void> } {
    const child = fork(new URL('./process.js', import.meta.url), [this.#home], {
      env: { ...process.env, UV_THREADPOOL_SIZE: '16' },
      execArgv: [],
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    const low = constants.priority.PRIORITY_BELOW_NORMAL;
    if (this.#limits.yields && child.pid) setPriority(child.pid, Math.max(low, getPriority()));
    child.on('message', (reply: Reply) => this.#awaited.get(reply.id)?.(reply));
    const ended = new Promise((resolve) => child.once('exit', resolve).once('error', resolve)).then(() => {
      this.#started = undefined;
      for (const settle of this.#awaited.values()) settle(undefined);
    });
    return { child, ended };
  }
}
