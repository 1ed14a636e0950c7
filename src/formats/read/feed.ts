import { readFileSync } from 'node:fs';
import type { Session } from '../../tables/session.js';
import { identifier, literalPath, parquetFiles, type Relation, sql } from '../../tables/sql.js';
import type { Mapping } from '../mapping/mapping.js';
import type { ReadOptions } from './options.js';

export type Feed = 'order' | 'capture' | 'refund';

export interface SourceFile {
  path: string;
  name: string;
}

export interface UnreadableCells {
  column: string;
  cells: number;
  example: string;
  line: number;
  expected: string;
}

export interface FeedReading {
  how: string;
  unreadable: UnreadableCells[];
  notices: string[];
}

export interface FeedRequest {
  session: Session;
  file: SourceFile;
  feed: Feed;
  options: ReadOptions;
  mapping?: Mapping | undefined;
}

const PARENTS = { order: sql`NULL`, capture: sql`order_id`, refund: sql`capture_id` };

export async function readFeed(
  { file, feed }: FeedRequest,
  save: (deliveries: Relation) => Promise<Relation>,
): Promise<FeedReading> {
  const start = readFileSync(file.path).subarray(0, 64).toString().trim();
  let rows = sql`read_csv(${literalPath(file.path)}, all_varchar = true, header = true, hive_partitioning = false)`;
  if (start.startsWith('PAR1')) rows = parquetFiles([file.path]);
  if (start.startsWith('{') || start === '') {
    rows = sql`read_json(${literalPath(file.path)}, format = 'newline_delimited', columns = {order_id: 'VARCHAR',
      capture_id: 'VARCHAR', refund_id: 'VARCHAR', currency: 'VARCHAR', amount_minor: 'BIGINT', posted_at: 'VARCHAR',
      received_at: 'VARCHAR'})`;
  }
  await save(sql`
    SELECT row_number() OVER () AS record_number, ${identifier(`${feed}_id`)} AS record_id,
      ${PARENTS[feed]}::VARCHAR AS parent_id, currency, amount_minor::BIGINT AS amount_minor,
      posted_at::TIMESTAMP AS posted_at, received_at::TIMESTAMP AS received_at
    FROM ${rows}`);
  return { how: 'a plain table', unreadable: [], notices: [] };
}
