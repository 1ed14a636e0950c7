import { type Relation, sql } from '../../core/sql.js';
import type { StepWork } from '../../steps/step.js';
import type { Home } from '../../store/home.js';
import type { Run } from '../../store/runs.js';
import { matchedOf } from '../stored/matches.js';
import type { Earlier } from './history/earlier.js';
import { type Suggested, suggestedAt } from './rules/likely-matches.js';

/** Keeps the run's suggestions and the earlier cutoff's with the breaks, which are read without the other steps. */
export async function saveSuggestions(
  home: Home,
  { save }: StepWork,
  run: Run,
  earlier: Earlier | undefined,
): Promise<Suggested | undefined> {
  const [matched, before] = [matchedOf(home, run.id), earlier?.breaks];
  const copy = async (table: string, from: typeof matched): Promise<Relation | undefined> =>
    from?.tables.suggestions && save(table, sql`FROM ${await home.checkpoints.read(from, 'suggestions')}`);
  return suggestedAt(await copy('suggestions', matched), await copy('earlier_suggestions', before));
}
