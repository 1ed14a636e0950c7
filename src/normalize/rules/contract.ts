/** Part of every step's key. Raise it when any rule in this folder changes a result. */
export const EVENT_RULES = 'events-2';

export const MAX_RECORD_BYTES = 65_536;
export const MAX_ID_LENGTH = 64;
export const MAX_ITEMS = 100;
export const MAX_QUANTITY = 1_000_000;
export const MAX_UNIT_PRICE_MINOR = 1_000_000_000;
export const CURRENCIES = ['USD', 'GBP'];

/** Records rejected for these have no `raw_json`. */
export const NOT_TEXT = ['record_byte_limit', 'invalid_utf8'];
/** What a file in another format is rejected for, line after line. */
export const NOT_AN_OBJECT = [...NOT_TEXT, 'empty_record', 'malformed_json', 'top_level_not_object'];

/** A longer line fails the run: its reject would not fit in memory. */
export const MAX_LINE_BYTES = 32 * 1024 * 1024;
/** The most records in one run. Reading its results takes one bit of memory for each. */
export const MAX_RECORDS = 250_000_000;
