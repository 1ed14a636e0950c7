import type { Client } from '@temporalio/client';
import { partitionDeliveries, sharedQueue } from '../../cluster/settings.js';
import { messageOf } from '../../core/errors.js';
import type { Sharing } from '../../workflows/sharing.js';
import type { Assignment } from '../engine.js';
import { homePrefix, workflowId } from './queues.js';
import { clusterStore } from './server.js';
import { unlessAborted } from './waiting.js';

export interface SharedAssignment extends Assignment {
  sharing?: Sharing;
}

type Work = (assignment: SharedAssignment) => Promise<void>;

const WORKFLOW_QUEUE = 1;
const WORKERS_CHECK_MS = 5000;
const ROLL_CALL_MS = 15_000;

/** Does `work` with the help of other machines while any are there, and afterwards takes back what was sent to them. */
export async function withSharing(client: Client, assignment: Assignment, work: Work): Promise<void> {
  const { home, run, notify } = assignment;
  const store = clusterStore();
  if (!store) return work(assignment);
  const folder = `${homePrefix(home)}/${run}`;
  const sharing = { queue: sharedQueue(store), folder, partitionDeliveries: partitionDeliveries() };

  if ((await isPolled(client, sharing.queue)) && (await answersRollCall(client, assignment, sharing.queue))) {
    try {
      if ((await whileServed(client, { ...assignment, sharing }, work)) === 'completed') return;
    } finally {
      const { clearRunFolders } = await import('../../cluster/run-folder.js');
      await clearRunFolders(home, homePrefix(home), run).catch((error) =>
        notify(`Files in transit were left for the next run to remove: ${messageOf(error).split('\n')[0]}`),
      );
    }
  }
  notify(`No "daybook worker" of this version serves ${store}, so this machine carries on by itself.`);
  await work(assignment);
}

async function whileServed(
  client: Client,
  assignment: Required<SharedAssignment>,
  work: Work,
): Promise<'completed' | 'deserted'> {
  const deserted = new AbortController();
  async function look(): Promise<void> {
    // Whether a silent server ends the run is for the wait on the workflow to decide.
    if (!(await isPolled(client, assignment.sharing.queue).catch(() => true))) deserted.abort();
  }
  const watch = setInterval(look, WORKERS_CHECK_MS);
  try {
    await work({ ...assignment, signal: AbortSignal.any([assignment.signal, deserted.signal]) });
    return 'completed';
  } catch (error) {
    if (assignment.signal.aborted || !deserted.signal.aborted) throw error;
    return 'deserted';
  } finally {
    clearInterval(watch);
  }
}

/** A busy worker stops asking for activities, but not for workflows. Temporal forgets a silent one after five minutes. */
async function isPolled(client: Client, name: string): Promise<boolean> {
  const request = { namespace: client.options.namespace, taskQueue: { name }, taskQueueType: WORKFLOW_QUEUE };
  const { pollers } = await client.workflowService.describeTaskQueue(request);
  return pollers.length > 0;
}

/** Otherwise a run would wait those five minutes for a worker that has just been stopped. */
async function answersRollCall(client: Client, { home, run, signal }: Assignment, taskQueue: string): Promise<boolean> {
  const answered = client.workflow.execute('rollCall', {
    taskQueue,
    workflowId: `${workflowId(home, run)}-roll-call`,
    workflowIdConflictPolicy: 'USE_EXISTING',
    workflowExecutionTimeout: ROLL_CALL_MS,
    // The first worker to be asked may be one that has gone.
    workflowTaskTimeout: ROLL_CALL_MS / 2,
  });
  return unlessAborted(
    answered.then(
      () => true,
      () => false,
    ),
    signal,
  );
}
