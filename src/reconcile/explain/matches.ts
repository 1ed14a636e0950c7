import { type Relation, sql } from '../../core/sql.js';
import type { Session } from '../../duckdb/session.js';
import type { Home } from '../../store/home.js';
import type { Run } from '../../store/runs.js';
import { bankOf } from '../bank/stored.js';
import type { MatchRow } from '../rows.js';
import { type ByFeed, byFeedTogether, FEEDS } from '../rules/deliveries.js';
import { FROM_A_SPLIT, FROM_THE_BANK } from '../rules/exports/matched.js';
import { parsedFiles } from '../stored/deliveries.js';
import { linkingOf } from '../stored/matches.js';
import { MAX_DELIVERIES } from './family.js';

/** Adds the records that the match step delivers. Each has the place of the bank's line or the record that it is from. */
export async function withMatchedRecords(
  home: Home,
  run: Run,
  session: Session,
  deliveries: ByFeed<Relation>,
): Promise<ByFeed<Relation>> {
  const [linking] = linkingOf(home, run.id);
  if (!linking || !FEEDS.some((feed) => feed in linking.tables)) return deliveries;
  const { listings } = await bankOf(home, session, parsedFiles(home, run.id));
  return byFeedTogether(async (feed) => {
    if (!(feed in linking.tables)) return deliveries[feed];
    const places = sql`
      SELECT ${FROM_THE_BANK} AS report, line_id AS undoes, file_position, record_number FROM ${listings} WHERE is_counted
      UNION ALL
      SELECT ${FROM_A_SPLIT}, record_id, file_position, record_number FROM ${deliveries[feed]}`;
    const derived = sql`
      SELECT record.* REPLACE (place.record_number AS record_number), file_position
      FROM ${await home.checkpoints.read(linking, feed)} AS record JOIN ${places} AS place USING (report, undoes)
      QUALIFY 1 = row_number() OVER (PARTITION BY record_id ORDER BY file_position, place.record_number)`;
    return sql`FROM (FROM ${deliveries[feed]} UNION ALL BY NAME FROM ${derived})`;
  });
}

/** The links of the captures and refunds among a family's deliveries. */
export async function matchesAmong(home: Home, run: Run, session: Session, deliveries: Relation): Promise<MatchRow[]> {
  const linking = linkingOf(home, run.id);
  if (linking.length === 0) return [];
  return session.all(sql`
    FROM ${await home.checkpoints.read(linking, 'matches')}
    WHERE capture_id IN (SELECT record_id FROM ${deliveries} WHERE source <> 'order') ORDER BY ALL LIMIT ${MAX_DELIVERIES}`);
}
