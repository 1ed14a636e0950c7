export const FORMATS = ['csv', 'jsonl', 'parquet'] as const;

export type Format = (typeof FORMATS)[number];
