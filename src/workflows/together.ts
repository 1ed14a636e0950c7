/** Like `Promise.all`, but lets every step finish and keep its checkpoint before the first failure is thrown. */
export async function together<Steps extends readonly Promise<unknown>[] | []>(
  steps: Steps,
): Promise<{ -readonly [Index in keyof Steps]: Awaited<Steps[Index]> }> {
  await Promise.allSettled(steps);
  return Promise.all(steps);
}
