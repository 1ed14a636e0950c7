import type { Run } from './runs.js';
import type { Store } from './store.js';

// A cutoff that had not yet come when its run started is no real day, and stands in nobody's way.
const REAL_RESULTS = `
  SELECT id FROM runs
  WHERE series = @series AND status = 'completed' AND rebuilds IS NULL AND (cutoff IS NULL OR cutoff <= started_at)`;

/** Whether a job has a result for a later cutoff than this one, which is in UTC microseconds. */
export function hasLaterCutoff(store: Store, series: string, cutoff: bigint): boolean {
  return store.get(`${REAL_RESULTS} AND cutoff > @cutoff`, { series, cutoff }) !== undefined;
}

/** The run of the same job that started after this one, reaches as far, and has written to the same folder. */
export function overtakingRun(store: Store, { id, series, position, request }: Run): string | undefined {
  const query = `${REAL_RESULTS}
    AND position > @position AND request ->> '$.out.folder' = @folder
    AND (cutoff IS NULL OR cutoff >= (SELECT cutoff FROM runs WHERE id = @id))
    ORDER BY position DESC`;
  return store.get<{ id: string }>(query, { id, series, position, folder: request.out?.folder ?? null })?.id;
}

/** Records that a run wrote to no folder after all, and why. Call it in the transaction that completes the run. */
export function withdrawDestination(store: Store, run: string, notice: string): void {
  const update = `
    UPDATE runs SET request = json_remove(request, '$.out'), notices = json_insert(notices, '$[#]', ?) WHERE id = ?`;
  store.run(update, notice, run);
}
