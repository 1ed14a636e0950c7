import { asOneError } from './errors.js';

/** Like `Promise.all`, but nothing is still running when it throws, and no bad file hides another. */
export async function together<Work extends readonly Promise<unknown>[] | []>(
  work: Work,
): Promise<{ -readonly [Index in keyof Work]: Awaited<Work[Index]> }> {
  const outcomes = await Promise.allSettled<readonly Promise<unknown>[]>(work);
  const errors = outcomes.flatMap((outcome) => (outcome.status === 'rejected' ? [outcome.reason] : []));
  if (errors.length > 0) throw asOneError(errors);
  return Promise.all(work);
}
