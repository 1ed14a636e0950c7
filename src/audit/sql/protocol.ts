import type { Failure } from '../../core/failure.js';
import type { Column } from '../../duckdb/session.js';

/** All that the query's process is told. It never opens the store. */
export interface QueryRequest {
  query: string;
  /** The SQL of each table that the query may name. */
  views: [name: string, sql: string][];
  /** The only files that it may read. */
  files: string[];
  limit: number;
}

export interface QueryRows {
  columns: Column[];
  /** Integers of 64 bits or more are `bigint`, times are ISO text, and decimals are text. */
  rows: Record<string, unknown>[];
  /** Whether the query gave more rows than the limit. */
  truncated: boolean;
}

export type QueryReply = { result: QueryRows } | { failure: Failure };
