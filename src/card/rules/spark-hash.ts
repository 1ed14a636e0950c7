const SEED = 42;

/** What Spark gives a null. */
export const NULL_HASH = SEED;

const rotateLeft = (word: number, bits: number): number => (word << bits) | (word >>> (32 - bits));

function mix(state: number, word: number): number {
  const scrambled = Math.imul(rotateLeft(Math.imul(word, 0xcc9e2d51), 15), 0x1b873593);
  return (Math.imul(rotateLeft(state ^ scrambled, 13), 5) + 0xe6546b64) | 0;
}

function finish(state: number, byteLength: number): number {
  let hash = state ^ byteLength;
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return hash ^ (hash >>> 16);
}

/**
 * Spark's `hash()` of a string, given as UTF-8 that is cut only at multiples of four bytes.
 * It is Murmur3 x86 32-bit, but for the last one to three bytes.
 */
export function hashString(parts: readonly Uint8Array[]): number {
  let state = SEED;
  let byteLength = 0;
  for (const bytes of parts) {
    state = mixBytes(state, bytes);
    byteLength += bytes.length;
  }
  return finish(state, byteLength);
}

function mixBytes(start: number, bytes: Uint8Array): number {
  const byte = (at: number): number => bytes[at] ?? 0;
  let state = start;
  let at = 0;
  for (; at + 4 <= bytes.length; at += 4) {
    state = mix(state, byte(at) | (byte(at + 1) << 8) | (byte(at + 2) << 16) | (byte(at + 3) << 24));
  }
  // Spark mixes each leftover byte, sign-extended, as a word of its own. A stock Murmur3 does not.
  for (; at < bytes.length; at++) state = mix(state, (byte(at) << 24) >> 24);
  return state;
}

export const hashInt = (value: number): number => finish(mix(SEED, value), 4);

export function hashLong(value: bigint): number {
  const [low, high] = [Number(BigInt.asIntN(32, value)), Number(value >> 32n)];
  return finish(mix(mix(SEED, low), high), 8);
}
