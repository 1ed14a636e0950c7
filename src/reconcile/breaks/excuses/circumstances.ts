// Reads what the rules for excuses work on.
import { emptyRelation, type Relation, sql } from '../../../core/sql.js';
import type { Session } from '../../../duckdb/session.js';
import type { Home } from '../../../store/home.js';
import type { Run } from '../../../store/runs.js';
import { matchTable } from '../../matching/stored.js';
import type { Books } from '../../rules/books.js';
import type { ReconcileSettings } from '../../settings.js';
import { entriesOf, settlementOf, settlementTable } from '../../settlement/stored.js';
import { parsedFiles } from '../../stored/deliveries.js';
import { booksOf, layerOf } from '../../stored/layers.js';
import type { Circumstances } from '../rules/excuses/model.js';
import { owingOrders } from '../rules/excuses/not-due.js';

const NO_LINES = emptyRelation({ line_id: 'VARCHAR', booked_on: 'DATE', processors: 'VARCHAR[]' });

export interface Inquiry extends Circumstances {
  home: Home;
  run: Run<ReconcileSettings>;
  session: Session;
  books: Books;
  orderEntries: Relation;
  /** The kinds and the sources that `breaks` has. A rule about any other is not run. */
  kinds: string[];
  sources: string[];
}

/** A payment and the order that it is likely to be for are a break already, and neither is excused. */
const withoutLikelyMatches = (breaks: Relation, suggestions: Relation): Relation => sql`
  WITH covering AS (FROM ${suggestions} WHERE covers_order)
  FROM ${breaks} ANTI JOIN covering USING (source, subject)
  WHERE NOT (source = 'order' AND subject IN (SELECT order_id FROM covering))`;

export async function inquire(
  home: Home,
  run: Run<ReconcileSettings>,
  session: Session,
  found: Relation,
): Promise<Inquiry> {
  const files = parsedFiles(home, run.id);
  const books = await booksOf(home, layerOf(home, run.id));
  const { cutoff, deliveries, exceptions } = books;
  const suggestions = await matchTable(home, run.id, 'suggestions');
  const breaks = await session.materialize(suggestions ? withoutLikelyMatches(found, suggestions) : found);
  const present = await session.all<{ source: string; kind: string }>(sql`SELECT DISTINCT source, kind FROM ${breaks}`);
  const [sources, kinds] = [present.map(({ source }) => source), present.map(({ kind }) => kind)];
  const orderEntries = await entriesOf(home, files, ['order']);
  const deposits = await settlementTable(home, run.id, 'deposits');
  const settlement = settlementOf(home, run.id);
  const hasCredits = settlement !== undefined && kinds.includes('unexplained_credit');
  const lines = hasCredits ? await home.checkpoints.read(settlement, 'bank_clues') : NO_LINES;
  return {
    ...{ home, run, session, books, orderEntries, kinds, sources },
    ...{ cutoff, timezone: run.request.settings.timezone, breaks, deliveries, deposits },
    owing: await session.materialize(owingOrders(breaks, orderEntries, exceptions, cutoff)),
    quotingEarlier: await matchTable(home, run.id, 'for_earlier_orders'),
    batches: await settlementTable(home, run.id, 'settlement'),
    disputes: await settlementTable(home, run.id, 'disputes'),
    gaps: await settlementTable(home, run.id, 'gaps'),
    processorCredits:
      deposits &&
      (await session.materialize(sql`SELECT line_id, booked_on, unnest(processors) AS processor FROM ${lines}`)),
  };
}
