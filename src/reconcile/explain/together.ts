// Tells of many records at once. Each story reads all the run's files, so a hundred are told as one and then divided.
import type { Session } from '../../duckdb/session.js';
import type { Home } from '../../store/home.js';
import type { Run } from '../../store/runs.js';
import { FEEDS } from '../rules/deliveries.js';
import type { ReconcileSettings } from '../settings.js';
import { namesApart } from './family.js';
import { type JointStory, jointStoryOf, type RecordStory } from './story.js';

const TOLD_AT_ONCE = 100;

export type Outline = Pick<RecordStory, 'timeline' | 'orders' | 'truncated'>;

const EMPTY: Outline = { timeline: [], orders: [], truncated: false };

/** Nothing if the story was cut short, or has an entry whose family cannot be told by its names. */
async function divided(session: Session, joint: JointStory): Promise<Outline[] | undefined> {
  const { story, family, starts, broughtBy } = joint;
  if (starts.length === 1) return [story];
  if (story.truncated) return undefined;
  const outlines = (await namesApart(session, family, starts)).map((names) => {
    const timeline = story.timeline.filter(({ source, record_id }, at) => {
      const feeds = source !== null && record_id ? [source] : FEEDS;
      return broughtBy[at]?.some((name) => name !== null && feeds.some((feed) => names[feed].has(name)));
    });
    return { timeline, orders: story.orders.filter(({ order_id }) => names.order.has(order_id)), truncated: false };
  });
  const placed = new Set(outlines.flatMap(({ timeline }) => timeline));
  return placed.size === story.timeline.length ? outlines : undefined;
}

/** For each id, the rows and the orders that its own story has. */
export async function outlinesOf(
  home: Home,
  run: Run<ReconcileSettings>,
  ids: readonly string[],
  signal: AbortSignal,
): Promise<Outline[]> {
  if (ids.length === 0) return [];
  if (ids.length <= TOLD_AT_ONCE) {
    // A story's working tables last as long as its session.
    const outlines = await home.tables.withSession(async (session) => {
      const joint = await jointStoryOf(home, run, session, ids);
      return joint ? divided(session, joint) : ids.map(() => EMPTY);
    }, signal);
    if (outlines) return outlines;
  }
  const half = Math.ceil(ids.length / 2);
  const first = await outlinesOf(home, run, ids.slice(0, half), signal);
  return [...first, ...(await outlinesOf(home, run, ids.slice(half), signal))];
}
