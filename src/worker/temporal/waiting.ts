import { once } from 'node:events';
import { CancelledError } from '../../core/errors.js';

/** Settles once `signal` has aborted, which it may have already. `over` ends the wait. */
export async function aborted(signal: AbortSignal, over?: AbortSignal): Promise<void> {
  if (!signal.aborted) await once(signal, 'abort', { signal: over });
}

/** Stops waiting for a call to the server, which may keep retrying for minutes, when `signal` aborts. */
export function unlessAborted<Result>(call: Promise<Result>, signal: AbortSignal): Promise<Result> {
  const over = new AbortController();
  const cancelled = aborted(signal, over.signal).then(() => Promise.reject(new CancelledError()));
  return Promise.race([call, cancelled]).finally(() => over.abort());
}
