import type { Client } from '@temporalio/client';
import type { WorkerSteps } from '../../cluster/messages.js';
import { objectStore, partitionDeliveries, sharedQueue } from '../../cluster/settings.js';
import { InputError, messageOf } from '../../errors.js';
import type { Home } from '../../store/home.js';
import type { Sharing } from '../../workflows/sharing.js';
import type { Assignment } from '../engine.js';
import { homeQueue } from './queues.js';
import { type Endpoint, serverName } from './server.js';
import type { RunningWorker } from './worker.js';

const ACTIVITY_QUEUE = 2;
// One computes while the other waits for the network. Each has a DuckDB, with a memory limit, of its own.
const ORDERS_AT_ONCE = 2;

/** The object store, if this process is to work with other machines. */
export function clusterStore(): string | undefined {
  const store = objectStore();
  if (!store || serverName() !== 'embedded') return store;
  throw new InputError({
    code: 'bad_option',
    problem: 'DAYBOOK_OBJECT_STORE is set, but other machines cannot reach the embedded Temporal server',
    remedy: 'Set TEMPORAL_ADDRESS to the server that the machines share, or unset DAYBOOK_OBJECT_STORE.',
  });
}

/** Runs `work` with the way to other machines, if any are there, and afterwards takes back what was sent to them. */
export async function withSharing(
  client: Client,
  { home, run, notify }: Assignment,
  work: (sharing?: Sharing) => Promise<void>,
): Promise<void> {
  const store = clusterStore();
  if (!store) return work();
  const folder = `${homeQueue(home)}/${run}`;
  const sharing = { queue: sharedQueue(store), folder, partitionDeliveries: partitionDeliveries() };
  if (!(await isServed(client, sharing.queue))) {
    notify(`No "daybook worker" of this version serves ${store}, so this machine does all the work.`);
    return work();
  }
  try {
    await work(sharing);
  } finally {
    const { clearRunFolders } = await import('../../cluster/run-folder.js');
    await clearRunFolders(home, homeQueue(home), run).catch((error) =>
      notify(`Files in transit were left for the next run to remove. ${messageOf(error)}`),
    );
  }
}

async function isServed(client: Client, name: string): Promise<boolean> {
  const request = { namespace: client.options.namespace, taskQueue: { name }, taskQueueType: ACTIVITY_QUEUE };
  const { pollers } = await client.workflowService.describeTaskQueue(request);
  return pollers.length > 0;
}

/** Starts taking orders from every home that uses this object store. */
export async function startSharedWorker(
  home: Home,
  { endpoint, store }: { endpoint: Endpoint; store: string },
  report: (line: string) => void,
): Promise<RunningWorker> {
  const [{ Workshop }, { checkAccess }, { activitySignal, startWorker }] = await Promise.all([
    import('../../cluster/worker-side.js'),
    import('../../store/s3.js'),
    import('./worker.js'),
  ]);
  // A worker that cannot reach the store would fail every order that it took.
  await checkAccess(`${store}/`);
  const workshop = await Workshop.open(home, report);
  const activities: WorkerSteps = { fillOrder: (order) => workshop.fill(order, activitySignal()) };
  const worker = await startWorker(home, endpoint, sharedQueue(store), { activities, concurrency: ORDERS_AT_ONCE });
  return { stopped: worker.stopped, stop: () => worker.stop().finally(() => workshop.close()) };
}
