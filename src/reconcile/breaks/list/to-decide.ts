import { groupedBy } from '../../../core/groups.js';
import { isOfKind } from '../../../store/decisions.js';
import type { Home } from '../../../store/home.js';
import type { Run } from '../../../store/runs.js';
import { breaksTouchedBy } from '../decisions/inputs.js';
import { asLogged } from '../decisions/log.js';
import type { RunInputs } from '../decisions/pending.js';
import { hasEnded } from '../rules/model.js';
import type { Break } from './queries.js';
import { versionsOf, withoutHashes } from './versions.js';

/** Gives breaks their `versions` and `decisions`, and takes away the suggestions that were rejected since the run. */
export function decisionDetails(
  home: Home,
  run: Run,
  { inForce, pending }: RunInputs,
  signal?: AbortSignal,
): (breaks: Break[]) => Promise<Break[]> {
  const byBreak = groupedBy(inForce, breaksTouchedBy);
  const isPending = new Set(pending.map(({ position }) => position));
  return async (breaks) => {
    const standing = breaks.filter(({ change }) => !hasEnded(change));
    const conflicts = standing.filter(({ kind }) => kind === 'conflicting_id').map(({ id }) => id);
    const versions = await versionsOf(home, run, conflicts, signal);
    for (const each of standing) {
      each.versions = versions.get(each.id)?.map(withoutHashes) ?? [];
      const decisions = byBreak.get(each.id);
      if (!decisions) continue;
      each.decisions = asLogged(decisions).map((entry) => ({ ...entry, isPending: isPending.has(entry.decision) }));
      const rejected = decisions.flatMap((entry) => (isOfKind(entry, 'reject') ? entry.details.orders : []));
      each.suggestions = each.suggestions.filter(({ order }) => !rejected.some((other) => other.order === order));
    }
    return breaks;
  };
}
