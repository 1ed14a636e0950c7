import { type Relation, sql, unionAll } from '../../core/sql.js';
import type { Session } from '../../duckdb/session.js';
import type { Checkpoint } from '../../store/checkpoints.js';
import type { Home } from '../../store/home.js';
import { FEEDS } from '../rules/deliveries.js';
import { KEY_SAMPLE, LINK, linksIn } from '../rules/links.js';
import { isMatchStep, type ParsedFile, storedDeliveries } from './deliveries.js';
import { linksOfMatches } from './matches.js';

/**
 * All the links among the records of some parsed files and match steps. The daily run and `explain` know of no others, so a step that
 * finds links must add its table here.
 *
 * Parsing stores a table of links for an export. For other files, links are worked out from the deliveries: daybook's
 * own feeds have only one each, which is as quick to work out as to read; and an export that an older daybook parsed
 * has no such table, or has keys from another version of DuckDB.
 */
export async function linksOf(home: Home, session: Session, files: readonly Checkpoint[]): Promise<Relation> {
  const { sample } = await session.one<{ sample: string }>(KEY_SAMPLE);
  const hasLinks = (file: Checkpoint): boolean => (file as ParsedFile).facts.keySample === sample;
  const stored = await home.checkpoints.readAs(files.filter(hasLinks), 'links', LINK);
  const links = [sql`SELECT child, parent, is_valid FROM ${stored}`];
  const others = files.filter((file) => !hasLinks(file));
  for (const feed of FEEDS) links.push(...(await storedDeliveries(home, others, feed)).flatMap((set) => linksIn(set)));
  const linking = files.filter(isMatchStep);
  if (linking.length > 0) links.push(await linksOfMatches(home, linking));
  return unionAll(links);
}
