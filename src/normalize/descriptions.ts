import { CURRENCY, type TableDescription, type TableDescriptions } from '../core/descriptions.js';
import type { NormalizeTables, RejectedRecord } from './rows.js';

const ORIGIN = {
  source_id: "The file's name, without its folder.",
  source_sha256: "The SHA-256 of the file's bytes.",
  line_number: "The record's line in the file, counted from 1.",
};

const RAW = {
  raw_record_base64: "The record's exact bytes with its line ending, in Base64.",
  raw_json: 'The same bytes as text. It is empty if the record is too long or is not UTF-8.',
};

const REASONS = {
  record_byte_limit: 'The record is longer than 65,536 bytes with its line ending.',
  invalid_utf8: 'It is not UTF-8.',
  empty_record: 'It holds only Unicode white space and U+001C to U+001F.',
  nonfinite_json_number: 'It has `NaN`, `Infinity` or `-Infinity` as a value.',
  numeric_representation_limit: 'It has an integer of more than 4,300 digits, or an exponent of 10^18 or more in size.',
  duplicate_json_member: 'It has an object, at any depth, with the same name twice once escapes are resolved.',
  malformed_json: 'It departs from strict JSON in any other way, as with text after its end.',
  top_level_not_object: 'It is JSON, but not an object.',
  unsupported_schema_version: '`schema_version` is missing or is not the integer 1.',
  invalid_order_id: '`order_id` is missing or is not an id.',
  invalid_customer_id: '`customer_id` is missing or is not an id.',
  unsupported_currency: '`currency` is not `USD` or `GBP`.',
  missing_items: '`items` is absent.',
  null_items: '`items` is null.',
  items_not_array: '`items` is not a list.',
  item_count_limit: 'There are more than 100 items. They are not inspected.',
  'items[N].not_object': 'Item N, counted from 0, is not an object.',
  'items[N].invalid_line_id': 'Its `line_id` is missing or is not an id.',
  'items[N].duplicate_line_id': 'An earlier item has the same `line_id`.',
  'items[N].invalid_sku': 'Its `sku` is missing or is not an id.',
  'items[N].invalid_quantity': 'Its `quantity` is missing, is not an integer, or is out of range.',
  'items[N].invalid_unit_price_minor': 'Its `unit_price_minor` is missing, is not an integer, or is out of range.',
  duplicate_order_id: "Another valid record in the run's files has the same order id. All of them are rejected.",
};

const rejects: TableDescription<Record<keyof RejectedRecord, string>> = {
  about: 'It has a row for each record that was rejected.',
  columns: { ...ORIGIN, ...RAW, reasons: { holds: 'The list of reasons for which it was rejected.', labels: REASONS } },
};

const accepted: TableDescriptions<Omit<NormalizeTables, 'rejects'>> = {
  orders: {
    about: 'It has a row for each order that is well formed.',
    columns: {
      ...ORIGIN,
      order_id: "The order's id.",
      customer_id: "The customer's id.",
      currency: CURRENCY,
      item_count: 'How many lines the order has.',
      gross_minor: 'The sum of its lines.',
      ...RAW,
    },
  },
  lines: {
    about: 'It has a row for each item of those orders.',
    columns: {
      ...ORIGIN,
      order_id: "The order's id.",
      line_id: "The item's id within its order.",
      sku: "The product's id.",
      quantity: 'How many were ordered.',
      unit_price_minor: 'The price of one.',
      gross_minor: 'The quantity times the price.',
    },
  },
};

export const NORMALIZE_TABLES = { ...accepted, rejects };
