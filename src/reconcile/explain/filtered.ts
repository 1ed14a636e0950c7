import { type Sql, sql } from '../../core/sql.js';
import type { Session } from '../../duckdb/session.js';
import type { Table } from '../../files/read/model.js';
import { readTable } from '../../files/read/table.js';
import { unpadded } from '../../files/read/values/text.js';
import { feedLayout } from '../../sources/feeds/feed-layout.js';
import { tableRequestOf } from '../../sources/feeds/read.js';
import type { Home } from '../../store/home.js';
import type { Run } from '../../store/runs.js';
import { readingOf } from '../file-reading.js';
import { type ByFeed, FEEDS, type Feed } from '../rules/deliveries.js';
import type { ReconcileSettings } from '../settings.js';
import { isAmong } from './family.js';
import type { Place } from './origins.js';

/** A row that a mapping's `where` left out. Nothing but its ids is read. */
export interface FilteredRow extends Place {
  source: Feed;
  record_id: string | null;
  parent_id: string | null;
}

const PARENT = { order: undefined, capture: 'order', refund: 'capture' } as const;

/** The filtered rows that have or name one of the ids. No checkpoint holds them, so they are read from the evidence. */
export async function filteredRows(
  home: Home,
  run: Run<ReconcileSettings>,
  session: Session,
  names: ByFeed<Set<string>>,
  limit: number,
): Promise<FilteredRow[]> {
  const found: FilteredRow[] = [];
  for (const { role, name, sha256, position } of home.manifests.files(run.id)) {
    const feed = FEEDS.find((each) => each === role);
    const { options, mapping } = readingOf(run.request.settings, { role, name });
    if (!feed || !mapping?.where) continue;

    const read = async (table: Table): Promise<FilteredRow[]> => {
      if (table.columns.length === 0) return [];
      const { fields, where = sql`true` } = await feedLayout(table, feed, mapping);
      const idOf = (of: Feed | undefined): Sql => unpadded(fields[`${of}_id`]?.cell.text ?? sql`NULL::VARCHAR`);
      const parent = PARENT[feed];
      return session.all(sql`
        FROM (
          SELECT ${feed} AS source, ${idOf(feed)} AS record_id, ${idOf(parent)} AS parent_id,
            ${position}::INTEGER AS file_position, record_number
          FROM ${table.rows} WHERE NOT (${where})
        )
        WHERE ${isAmong(sql`record_id`, [...names[feed]])} OR ${isAmong(sql`parent_id`, parent ? [...names[parent]] : [])}
        ORDER BY record_number LIMIT ${limit - found.length}`);
    };
    const file = { path: await home.evidence.open({ name, sha256 }), name };
    found.push(...(await readTable(tableRequestOf({ session, file, feed, options, mapping }), read)));
  }
  return found;
}
