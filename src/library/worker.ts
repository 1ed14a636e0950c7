import { homeExists, homePath } from '../store/home.js';
import { hasWorker } from '../worker/temporal/queues.js';
import { type Service, serveHome } from '../worker/temporal/service.js';
import { type HomeOptions, withHome } from './with-home.js';

export interface WorkerOptions extends HomeOptions {
  /** Stops the worker. */
  signal: AbortSignal;
  onNotice: (message: string) => void;
}

/** Runs the steps of the home's Temporal runs in this process, until `signal` aborts. */
export function runWorker(options: WorkerOptions): Promise<void> {
  const { signal, onNotice: notify } = options;
  return withHome(options, (home) => {
    function onReady({ endpoint, taskQueue }: Service): void {
      const server = `Temporal at ${endpoint.connectionOptions.address}, namespace ${endpoint.namespace}`;
      notify(`Worker ready for ${home.path} (${server}, task queue ${taskQueue}). Ctrl-C stops it.`);
    }
    return serveHome({ home, signal, notify, onReady });
  });
}

export async function isWorkerRunning(options: HomeOptions): Promise<boolean> {
  return homeExists(homePath(options.home)) && withHome(options, hasWorker);
}
