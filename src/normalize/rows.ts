/** Which physical record a row came from. */
export interface RecordOrigin {
  /** The file's base name. */
  source_id: string;
  source_sha256: string;
  /** From 1. */
  line_number: bigint;
}

export interface NormalizedOrder extends RecordOrigin {
  order_id: string;
  customer_id: string;
  currency: string;
  item_count: bigint;
  gross_minor: bigint;
  /** The record's exact bytes, with its line ending. */
  raw_record_base64: string;
  raw_json: string;
}

export interface NormalizedLine extends RecordOrigin {
  order_id: string;
  line_id: string;
  sku: string;
  quantity: bigint;
  unit_price_minor: bigint;
  gross_minor: bigint;
}

export interface RejectedRecord extends RecordOrigin {
  /** The record's exact bytes, with its line ending. */
  raw_record_base64: string;
  /** Null if the record is too long or is not UTF-8. */
  raw_json: string | null;
  reasons: string[];
}

export interface NormalizeTables {
  orders: NormalizedOrder;
  lines: NormalizedLine;
  rejects: RejectedRecord;
}
