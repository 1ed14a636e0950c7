/** A value in Thrift's compact protocol, in which Parquet writes its headers. */
export interface Thrift {
  type: number;
  bytes: number[];
}

const STRUCT = 12;

const varint = (value: number): number[] =>
  value < 0x80 ? [value] : [(value % 0x80) + 0x80, ...varint(Math.floor(value / 0x80))];

// Zigzag encoding doubles a number that is not negative, and none here is.
export const i32 = (value: number): Thrift => ({ type: 5, bytes: varint(value * 2) });
export const i64 = (value: number): Thrift => ({ type: 6, bytes: varint(value * 2) });

export function text(value: string): Thrift {
  const bytes = Buffer.from(value);
  return { type: 8, bytes: [...varint(bytes.length), ...bytes] };
}

export function list(items: readonly Thrift[]): Thrift {
  const itemType = items[0]?.type ?? STRUCT;
  const header = items.length < 15 ? [(items.length << 4) | itemType] : [0xf0 | itemType, ...varint(items.length)];
  return { type: 9, bytes: [...header, ...items.flatMap((item) => item.bytes)] };
}

/** The keys are field ids, each at most 15 past the one before. */
export function struct(fields: Record<number, Thrift>): Thrift {
  let previous = 0;
  const bytes = Object.entries(fields).flatMap(([id, field]) => {
    const header = ((Number(id) - previous) << 4) | field.type;
    previous = Number(id);
    return [header, ...field.bytes];
  });
  return { type: STRUCT, bytes: [...bytes, 0] };
}
