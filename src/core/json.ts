/** A 64-bit integer goes as text, since most readers of JSON would round it. */
export const exactJson = (value: unknown): string =>
  JSON.stringify(value, (_key, member) => (typeof member === 'bigint' ? String(member) : member));
