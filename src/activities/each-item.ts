import { availableParallelism } from 'node:os';
import pLimit from 'p-limit';

// One limit for the process, whatever the number of batches. The spare keeps the cores busy while a part is stored.
const limit = pLimit(Math.min(availableParallelism(), 8) + 1);

/** Works through every item even if some fail, so that the next run redoes only those. Throws the first failure. */
export async function eachItem<Item>(items: readonly Item[], work: (item: Item) => Promise<unknown>): Promise<void> {
  const outcomes = await Promise.allSettled(items.map((item) => limit(work, item)));
  const failure = outcomes.find((outcome) => outcome.status === 'rejected');
  if (failure) throw failure.reason;
}
