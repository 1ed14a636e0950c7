import { sql } from '../../core/sql.js';
import type { Session } from '../../duckdb/session.js';
import { tidyId } from '../../files/read/values/ids.js';
import type { Home } from '../../store/home.js';
import type { Run } from '../../store/runs.js';
import { wordsOf } from '../breaks/catalogue.js';
import { EXPLAINED_BY_PARENT } from '../breaks/finders/index.js';
import type { Break } from '../breaks/list/queries.js';
import { findBreaksIn } from '../breaks/list/read.js';
import { type MissingRecord, missingRecords } from '../breaks/missing.js';
import { DOWNLOAD_SOURCE } from '../breaks/rules/excuses/model.js';
import { hasEnded } from '../breaks/rules/model.js';
import { FEEDS, type Feed } from '../rules/deliveries.js';
import type { ReconcileSettings } from '../settings.js';
import { type BankStory, gapStoryOf, lineStoryOf } from './bank.js';
import { type PayoutStory, payoutStoryOf } from './payout.js';
import { type RecordStory, storyOf } from './story.js';

/** Rows that have left the inputs have no story, but the job remembers what they were. */
interface MissingStory {
  missing: MissingRecord[];
  /** More records are missing than are listed. */
  truncated: boolean;
}

const MISSING_LISTED = 200;

type Story =
  | ({ kind: 'bank' } & BankStory)
  | ({ kind: 'record' } & RecordStory)
  | ({ kind: 'payout' } & PayoutStory)
  | ({ kind: 'break' } & MissingStory);

export type ReconciliationStory = Story & {
  /** The breaks of what the story tells, with any acceptance. */
  breaks: Break[];
};

type Context = readonly [home: Home, run: Run<ReconcileSettings>, session: Session];

/** What nothing is called exactly may be an id as a shop prints it, such as `#1001`. */
export async function reconciliationStoryOf(context: Context, id: string): Promise<ReconciliationStory | undefined> {
  const exact = await storyNamed(context, id);
  if (exact) return exact;
  const [, , session] = context;
  const { tidied } = await session.one<{ tidied: string | null }>(sql`SELECT ${tidyId(sql`${id}`)} AS tidied`);
  return tidied && tidied !== id ? storyNamed(context, tidied) : undefined;
}

/** An id may hold colons, so it is taken for a break's only if no record or payout has it. */
async function storyNamed(context: Context, id: string): Promise<ReconciliationStory | undefined> {
  const [home, run, session] = context;
  const breaksOf = (ids: string[]): Promise<Break[]> => findBreaksIn(home, run, ids, session.signal);

  const story = await storyById(context, id);
  if (story) return withBreaks(story, await breaksOf([id, ...subjectsIn(story)]));

  const named = (await breaksOf([id])).find((each) => each.id === id);
  if (named?.source === DOWNLOAD_SOURCE) {
    return { kind: 'break', missing: [], truncated: false, breaks: [named, ...(await breaksOf([`waiting:${id}`]))] };
  }
  const told = named ? await storyOfBreak(context, named) : await storyOfOne(context, id);
  const itsStory = told ?? (await missingStoryOf(context, id));
  if (!named && itsStory.kind === 'break' && itsStory.missing.length === 0) return undefined;
  return withBreaks(itsStory, await breaksOf([id, ...subjectsIn(itsStory)]));
}

const asClause = (sentence: string): string => sentence.charAt(0).toLowerCase() + sentence.slice(1, -1);

/** An order's status is only that of its sums, so its rule goes on to say what is wrong with its refunds. */
function withBreaks(story: Story, breaks: Break[]): ReconciliationStory {
  if (story.kind !== 'record') return { ...story, breaks };
  const orders = story.orders.map((order) => {
    const found = breaks.find(({ id, change }) => id === `refunds:${order.order_id}` && !hasEnded(change));
    return found ? { ...order, rule: `${order.rule}; ${asClause(wordsOf(found.kind).meaning)}` } : order;
  });
  return { ...story, orders, breaks };
}

async function missingStoryOf([home, run, session]: Context, name: string): Promise<Story> {
  const found = await missingRecords(home, run.id, session, { name, limit: MISSING_LISTED + 1 });
  return { kind: 'break', missing: found.slice(0, MISSING_LISTED), truncated: found.length > MISSING_LISTED };
}

async function storyById(context: Context, id: string): Promise<Story | undefined> {
  const payout = await payoutStoryOf(...context, id);
  if (payout) return { kind: 'payout', ...payout };
  const story = await storyOf(...context, id);
  return story ? { kind: 'record', ...story } : asBankStory(await lineStoryOf(...context, id));
}

/** The story of what a name such as `order:1` or `bank:1` means, and of nothing else that has the id `1`. */
async function storyOfOne(context: Context, name: string): Promise<Story | undefined> {
  const colon = name.indexOf(':');
  const [source, id] = [name.slice(0, colon + 1), name.slice(colon + 1)];
  if (source === 'bank:') return asBankStory(await lineStoryOf(...context, id));
  const feed = FEEDS.find((each) => source === `${each}:`);
  const story = feed && (await storyOf(...context, id, { feed }));
  return story && { kind: 'record', ...story };
}

const asBankStory = (story: BankStory | undefined): Story | undefined => story && { kind: 'bank', ...story };

async function storyOfBreak(context: Context, { source, subject, parent, since }: Break): Promise<Story | undefined> {
  if (source === 'file') return undefined;
  if (source === 'balance') return asBankStory(await gapStoryOf(...context, subject));
  if (EXPLAINED_BY_PARENT.includes(source)) return parent === null ? undefined : storyById(context, parent);
  if (!subject.startsWith('?')) {
    const name = `${source === 'refunds' ? 'order' : source}:${subject}`;
    return (await storyOfOne(context, name)) ?? storyById(context, subject);
  }

  // A row with no id is known by what it holds.
  const where = sql`
    record_id IS NULL AND parent_id IS NOT DISTINCT FROM ${parent}
    AND coalesce(posted_at, received_at) IS NOT DISTINCT FROM ${since}::TIMESTAMPTZ::TIMESTAMP`;
  const story = await storyOf(...context, subject, { nameless: { feed: source as Feed, where } });
  return story && { kind: 'record', ...story };
}

function subjectsIn(story: Story): string[] {
  if (story.kind === 'break') return story.missing.map((record) => record.break);
  if (story.kind === 'bank') return [...story.lines.map(({ line_id }) => `bank:${line_id}`), ...story.payouts];
  if (story.kind === 'record') {
    const records = story.timeline.map(({ source, record_id }) => `${source}:${record_id}`);
    return [...records, ...story.orders.map(({ order_id }) => `refunds:${order_id}`)];
  }
  return [...story.batches, ...story.deposits].map(({ processor, account, payout_id, currency }) =>
    [processor, account, payout_id, currency].filter((part) => part !== null).join(':'),
  );
}
