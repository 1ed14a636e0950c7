import { formatDay } from '../../../core/days.js';
import { type Relation, sql } from '../../../core/sql.js';
import { counted } from '../../../core/words.js';
import { DEFAULT_BANK_WINDOW } from '../../settings.js';
import { carriedIn } from '../rules/excuses/carried-in.js';
import { type Reach, THE_ORDERS } from '../rules/excuses/model.js';
import { beginsLate } from '../rules/excuses/pauses.js';
import type { Inquiry } from './circumstances.js';
import { dayAt, reachesOf } from './reaches.js';

/** Only these make it worth asking whether the books have a beginning. */
const KINDS_FROM_EARLIER = [
  'missing_order',
  'missing_capture',
  'unexplained_credit',
  'batch_differs',
  'payout_waiting',
];

type Start = Pick<Reach, 'sender' | 'name' | 'days' | 'rows'>;

/** The orders, and the captures that are from no export. */
async function feedStarts({ session, deliveries, timezone }: Inquiry): Promise<Start[]> {
  const rows = sql`
    SELECT ${THE_ORDERS} AS sender, posted_at FROM ${deliveries.order} WHERE kind = 'order'
    UNION ALL
    SELECT '', posted_at FROM ${deliveries.capture} WHERE report IS NULL`;
  const reaches = await reachesOf(session, rows, timezone);
  return reaches.map((reach) => ({ ...reach, name: reach.sender === THE_ORDERS ? 'the orders' : 'the captures' }));
}

async function carriedInFrom(inquiry: Inquiry, from: string, starts: readonly Start[]) {
  const { session, timezone, run, breaks } = inquiry;
  const { day, time } = await dayAt(session, from, timezone);
  const whole = starts.filter((start) => !beginsLate(start, day)).map(({ sender }) => sender);
  const { bankWindow = DEFAULT_BANK_WINDOW } = run.request.settings;
  const beginning = { day, time, hasOrders: whole.includes(THE_ORDERS), processors: whole, bankWindow };
  return {
    excuses: sql`FROM ${carriedIn(inquiry, beginning, inquiry.sources)} SEMI JOIN ${breaks} USING (source, subject)`,
    late: starts.filter(({ sender }) => !whole.includes(sender)),
  };
}

const firstDayOf = (starts: readonly Start[]): number => Math.min(...starts.flatMap(({ days }) => days[0] ?? []));

/** The books can begin on the first day that has both orders and payments. */
async function suggestBeginning(inquiry: Inquiry, starts: readonly Start[]): Promise<string[]> {
  const sides = [true, false].map((isOrders) => starts.filter(({ sender }) => (sender === THE_ORDERS) === isOrders));
  const from = formatDay(Math.max(...sides.filter((side) => side.length > 0).map(firstDayOf)));
  const { excuses } = await carriedInFrom(inquiry, from, starts);
  const { breaks } = await inquiry.session.one<{ breaks: bigint }>(
    sql`SELECT count(DISTINCT (source, subject)) AS breaks FROM ${excuses}`,
  );
  if (breaks === 0n) return [];
  return [
    `Money from before the files begin would explain ${counted(breaks, 'break')}. ` +
      `If the books begin on ${from}, give --from ${from} (in daybook.yaml, "from") to carry it in.`,
  ];
}

/** What belongs before the books began. Without a first day, it only says what one would explain. */
export async function findCarriedIn(
  inquiry: Inquiry,
  processors: readonly Reach[],
): Promise<{ excuses: Relation[]; notices: string[] }> {
  const from = inquiry.run.request.settings.policy?.from;
  const isWorthSuggesting = processors.length > 0 && inquiry.kinds.some((kind) => KINDS_FROM_EARLIER.includes(kind));
  if (!from && !isWorthSuggesting) return { excuses: [], notices: [] };
  const starts = [...(await feedStarts(inquiry)), ...processors];
  if (!from) return { excuses: [], notices: await suggestBeginning(inquiry, starts) };

  const { excuses, late } = await carriedInFrom(inquiry, from, starts);
  const notices = late.map(
    (start) =>
      `The books begin on ${from}, but the files of ${start.name} only on ${formatDay(firstDayOf([start]))}. ` +
      'What they lack may be from the days between, so it is not carried in.',
  );
  return { excuses: [excuses], notices };
}
