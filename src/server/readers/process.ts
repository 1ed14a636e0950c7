// A reader's process. It runs tasks on the home that its argument names, until its parent lets go of it.
import { once } from 'node:events';
import { describeFailure, type Failure } from '../../core/failure.js';
import { Home } from '../../store/home.js';
import { withoutPruning } from '../../store/pruning-lock.js';
import { TableCopies } from '../tables/copies.js';
import { TASKS, type TaskName } from './tasks.js';

export type Order = { id: number; task: TaskName; request: unknown } | { id: number; cancel: true };
export type Reply = { id: number; result: unknown } | { id: number; failure: Failure };

// A terminal or a service manager signals every process. This one must live to remove its copies of the tables.
for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, () => {});

const closing = new AbortController();
const opened = Home.open(process.argv[2]).then((home) => ({ home, copies: new TableCopies(home, closing.signal) }));
const running = new Map<number, { cancel: AbortController; done: Promise<void> }>();

async function answer(id: number, task: TaskName, request: unknown, signal: AbortSignal): Promise<void> {
  let reply: Reply;
  try {
    const context = { ...(await opened), signal };
    const perform = async (): Promise<unknown> => TASKS[task](context, request as never);
    reply = { id, result: await withoutPruning(context.home, perform, signal) };
  } catch (error) {
    reply = { id, failure: describeFailure(error) };
  }
  running.delete(id);
  // A parent that has gone needs no answer.
  process.send?.(reply, () => {});
}

process.on('message', (order: Order) => {
  if ('cancel' in order) return running.get(order.id)?.cancel.abort();
  const cancel = new AbortController();
  running.set(order.id, { cancel, done: answer(order.id, order.task, order.request, cancel.signal) });
});

if (process.connected) await once(process, 'disconnect');
closing.abort();
for (const { cancel } of running.values()) cancel.abort();
await Promise.all([...running.values()].map(({ done }) => done));
await (await opened).home.close();
