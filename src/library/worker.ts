import { type HomeOptions, withHome } from '../runs/with-home.js';
import { homeExists, homePath } from '../store/home.js';
import { hasWorker } from '../worker/temporal/queues.js';
import { clusterStore } from '../worker/temporal/server.js';
import { type Service, serveHome } from '../worker/temporal/service.js';
import type { startSharedWorker } from '../worker/temporal/shared-worker.js';
import { aborted } from '../worker/temporal/waiting.js';

export interface WorkerOptions extends HomeOptions {
  /** Stops the worker. */
  signal: AbortSignal;
  onNotice: (message: string) => void;
}

// Only a worker that has an object store loads the S3 client.
const helpOtherHomes: typeof startSharedWorker = async (...args) =>
  (await import('../worker/temporal/shared-worker.js')).startSharedWorker(...args);

/**
 * Runs the steps of the home's Temporal runs in this process, until `signal` aborts. With `DAYBOOK_OBJECT_STORE` it also
 * works for homes on other machines.
 */
export async function runWorker(options: WorkerOptions): Promise<void> {
  const { signal, onNotice: notify } = options;
  const store = clusterStore();
  await withHome(options, (home) => {
    async function onReady({ endpoint, taskQueue, stopped }: Service): Promise<void> {
      const shared = store ? await helpOtherHomes(home, { endpoint, store }, notify) : undefined;
      const server = `Temporal at ${endpoint.connectionOptions.address}, namespace ${endpoint.namespace}`;
      const others = store ? ` and every home that uses ${store}` : '';
      notify(`Worker ready for ${home.path}${others} (${server}, task queue ${taskQueue}). Ctrl-C stops it.`);
      if (!shared) return;
      await Promise.race([aborted(signal), stopped, shared.stopped]).finally(shared.stop);
    }
    return serveHome({ home, signal, notify, onReady });
  });
}

export async function isWorkerRunning(options: HomeOptions): Promise<boolean> {
  return homeExists(homePath(options.home)) && withHome(options, hasWorker);
}
