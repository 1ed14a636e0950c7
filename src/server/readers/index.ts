import { discreetMessage } from '../../core/failure.js';
import type { Operator } from '../../schedule/service/operator.js';
import { Reader } from './reader.js';

export interface Readers {
  /** For what a page needs in order to show. */
  quick: Reader;
  /** For what reads a whole run or the whole home. */
  slow: Reader;
  close(): Promise<void>;
}

const LOOK_EVERY_MS = 1000;

export function startReaders({ home, log }: Operator): Readers {
  const quick = new Reader(home.path, { atOnce: 8, waiting: 64, seconds: 120, yields: false });
  const slow = new Reader(home.path, { atOnce: 2, waiting: 4, seconds: 600, yields: true });
  let prepared: string | undefined;
  let isClosed = false;

  function report(error: unknown): void {
    if (!isClosed) log({ level: 'error', event: 'request_failed', message: discreetMessage(error) });
  }

  /** The newest result is what people come to see, so its last page should be as quick as its first. */
  async function prepareNewest(): Promise<void> {
    if (quick.isBusy) return;
    const [last] = home.runs.list({ status: 'completed', limit: 1 });
    // Pages show its job's latest cutoff, which may be that of an older run.
    const [newest = last] = last ? home.runs.results(last, { limit: 1 }) : [];
    if (!newest || newest.id === prepared) return;
    // In a backfill it would be out of date before it was ready.
    if (home.runs.list({ limit: 1 })[0]?.status === 'running') return;
    prepared = newest.id;
    await quick.call('prepare', newest.id);
  }

  quick.call('warmUp', null).catch(report);
  const timer = setInterval(() => prepareNewest().catch(report), LOOK_EVERY_MS).unref();
  async function close(): Promise<void> {
    isClosed = true;
    clearInterval(timer);
    await Promise.all([quick.close(), slow.close()]);
  }
  return { quick, slow, close };
}
