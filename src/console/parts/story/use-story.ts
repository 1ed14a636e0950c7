import type { Explanation } from '../../../audit/index.js';
import { type Answer, ofRun, useApi, type Wire } from '../../api.js';
import { parentSource } from '../ids.js';

type Told = Wire<Explanation>;

/** The kinds of record that have the id and nothing else in common. A payment may also bear its own order's id. */
export function namesakes(story: Told): string[] {
  if (story.kind !== 'record') return [];
  const named = story.timeline.filter(({ record_id, parent_id }) => record_id === story.id && parent_id !== story.id);
  return [...new Set(named.flatMap(({ source }) => source ?? []))];
}

/** Whether the story tells of more than the record that a link meant, or of another. */
function isOfOthers(story: Told, source: string | undefined): boolean {
  if (source === 'bank') return story.kind !== 'bank';
  if (source !== 'order' && !parentSource(source)) return false;
  return story.kind === 'payout' || namesakes(story).length > 1;
}

/** The story of an id. If several records have it, `source` says which is meant. */
export function useStory(run: string, id: string, source?: string): Answer<Told> {
  // An id alone is quicker to trace, and nearly always means one record.
  const whole = useApi<Explanation>(ofRun(run, '/explain', { id }));
  const needsSource = whole.data !== undefined && isOfOthers(whole.data, source);
  const narrowed = useApi<Explanation>(needsSource ? ofRun(run, '/explain', { id: `${source}:${id}` }) : null);
  return needsSource ? narrowed : whole;
}
