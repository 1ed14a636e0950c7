import { sql } from '../core/sql.js';
import type { JobAudit } from '../steps/job.js';
import { describeEvents, type EventStory, eventStoryOf } from './explain.js';

export const normalizeAudit: JobAudit<unknown, EventStory> = {
  explain: eventStoryOf,
  describeStory: describeEvents,
  // One new line changes a file's hash, and would make every row of it differ.
  tablesToDiff: (tables) =>
    tables.map((table) => ({
      ...table,
      rows: sql`SELECT * EXCLUDE (source_id, source_sha256, line_number) FROM ${table.rows}`,
    })),
};
