import { availableParallelism } from 'node:os';
import pLimit from 'p-limit';
import { together } from '../core/together.js';

// One limit for the process, whatever the number of batches. The spare keeps the cores busy while a part is stored.
const limit = pLimit(Math.min(availableParallelism(), 8) + 1);

/** Works through every item even if some fail, so that the next run redoes only those. */
export async function eachItem<Item>(items: readonly Item[], work: (item: Item) => Promise<unknown>): Promise<void> {
  await together(items.map((item) => limit(work, item)));
}
