export const FORMATS = ['csv', 'jsonl', 'parquet', 'xlsx', 'sqlite'] as const;

export type Format = (typeof FORMATS)[number];
