// Planning a query costs more than reading a small file. So files for which a job would plan the same query are read
// with one, and each gives just what it gives alone.

import pLimit from 'p-limit';
import { together } from '../../core/together.js';
import type { Session } from '../../duckdb/session.js';
import type { Checkpoint } from '../../store/checkpoints.js';
import type { ManifestFile } from '../../store/manifests.js';
import { eachItem } from '../each-item.js';
import type { StepContext } from '../step.js';
import type { FileParser, PoolMember } from './parser.js';
import { overFiles, type Pool, parsePool } from './pool.js';

// Reading a larger file takes longer than planning its query.
const SMALL_FILE_BYTES = 512 * 1024;
// Fewer would not repay a pool, or starting DuckDB a second time, and may be large enough to use every core.
export const FEWEST_FILES = 4;
const MOST_FILES = 250;
// Opening a file may mean unpacking it.
const OPENED_AT_ONCE = 3;

/** Any file that it leaves out is to be parsed alone. */
export async function parseInPools<Facts>(
  context: StepContext,
  files: readonly ManifestFile[],
  parser: FileParser<Facts>,
): Promise<Map<ManifestFile, Checkpoint<Facts>>> {
  const parsed = new Map<ManifestFile, Checkpoint<Facts>>();
  const parseGroup = async (session: Session, group: readonly ManifestFile[]): Promise<void> => {
    const limit = pLimit(OPENED_AT_ONCE);
    const asMember = (file: ManifestFile): Promise<PoolMember<Facts> | undefined> =>
      parser.asPoolMember(session, file).catch(() => undefined);
    const members = await together(group.map((file) => limit(asMember, file)));
    const pools = poolsAmong(group, members);
    for (const done of await together(pools.map((pool) => parsePool(context, session, pool, parser)))) {
      for (const [file, checkpoint] of done) parsed.set(file, checkpoint);
    }
  };
  await eachItem(inGroups(smallAndDistinct(files)), (group) =>
    context.home.tables.withSession((session) => parseGroup(session, group), context.signal, 'one'),
  );
  return parsed;
}

/** The same bytes under a second name find the first one's checkpoint later. */
function smallAndDistinct(files: readonly ManifestFile[]): ManifestFile[] {
  const firsts = new Map<string, ManifestFile>();
  for (const file of files) {
    const content = `${file.role}:${file.sha256}`;
    if (file.bytes <= SMALL_FILE_BYTES && !firsts.has(content)) firsts.set(content, file);
  }
  return [...firsts.values()];
}

function inGroups(files: readonly ManifestFile[]): ManifestFile[][] {
  const groups: ManifestFile[][] = [];
  for (let from = 0; from + FEWEST_FILES <= files.length; from += MOST_FILES) {
    groups.push(files.slice(from, from + MOST_FILES));
  }
  return groups;
}

function poolsAmong<Facts>(
  files: readonly ManifestFile[],
  members: readonly (PoolMember<Facts> | undefined)[],
): Pool<Facts>[] {
  const pools = new Map<string, Pool<Facts>>();
  for (const [index, file] of files.entries()) {
    const member = members[index];
    if (!member?.table.scan) continue;
    const query = overFiles(member, []).text;
    const pool = pools.get(query) ?? [];
    pool.push({ ...member, file, path: member.table.scan.path });
    pools.set(query, pool);
  }
  return [...pools.values()].filter((pool) => pool.length >= FEWEST_FILES);
}
