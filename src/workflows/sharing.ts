import type { Steps } from '../activities/index.js';
import type { HomeSteps, WorkerSteps } from '../cluster/messages.js';

/** How a run uses other machines. */
export interface Sharing {
  /** The task queue that they serve. */
  queue: string;
  /** The run's folder, within the object store. */
  folder: string;
  /** A reconciliation of more deliveries than this is split. */
  partitionDeliveries: number;
}

/**
 * The activities that any machine may run. Each consists of steps that do not depend on each other, and neither takes
 * nor gives a checkpoint's id, which means something only in its own home.
 */
const SHARED: readonly (keyof Steps)[] = [
  'parseFiles',
  'parsePieces',
  'parseCardFiles',
  'deal',
  'regroup',
  'reconcilePartition',
];

/** The same steps, with those that fan out done by whichever worker is free. A workflow cannot tell the difference. */
export function sharedSteps(home: Steps & HomeSteps, workers: WorkerSteps, folder: string): Steps {
  async function share(activity: keyof Steps, run: string, ...input: unknown[]): Promise<unknown> {
    const placed = await home.placeOrder(run, folder, { activity, input });
    if (!('order' in placed)) return placed.answer;
    return home.takeReceipt(run, await workers.fillOrder(placed.order));
  }
  return new Proxy(home, {
    get: (_home, activity: keyof Steps) => (SHARED.includes(activity) ? share.bind(null, activity) : home[activity]),
  });
}
