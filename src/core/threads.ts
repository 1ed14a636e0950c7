import { availableParallelism } from 'node:os';
import type { Piscina } from 'piscina';

// Each thread holds its work and a heap of its own, so their number bounds the memory.
const MAX_THREADS = 6;
// Longer than a slow disk takes to store a result: a new thread must load and compile its code again.
const IDLE_MS = 1000;

async function startPool<Task, Result>(module: URL): Promise<Piscina<Task, Result>> {
  const { Piscina } = await import('piscina');
  return new Piscina({
    filename: module.href,
    minThreads: 0,
    maxThreads: Math.min(availableParallelism(), MAX_THREADS),
    idleTimeout: IDLE_MS,
    // The caller's flags, such as --input-type, can keep a thread from starting.
    execArgv: [],
    recordTiming: false,
  });
}

/** Calls a module's default export on other threads. They start when there is work, and end when there is none. */
export function onThreads<Task, Result>(module: URL): (task: Task, signal?: AbortSignal) => Promise<Result> {
  let pool: Promise<Piscina<Task, Result>> | undefined;
  return async (task, signal) => {
    pool ??= startPool(module);
    try {
      return await (await pool).run(task, { signal: signal ?? null });
    } catch (error) {
      signal?.throwIfAborted();
      throw error;
    }
  };
}
