// The two ways to draw. Each uses only SHA-256 and whole numbers, so any machine and any tool gives the same sample.
import { hash } from 'node:crypto';
import { type Relation, sql } from '../../core/sql.js';

/** The population in the order of its random keys. The sample is its first rows. */
export const inRandomOrder = (population: Relation, seed: string): Relation => sql`
  SELECT *, sha256(${seed} || ':' || id) AS random_key FROM ${population} ORDER BY random_key`;

/** The population in the order of its ids, with its money laid end to end. An item holds the units up to `last_unit`. */
export const withUnits = (population: Relation): Relation => sql`
  SELECT *, sum(coalesce(abs(amount_minor), 0)) OVER (ORDER BY id)::BIGINT AS last_unit FROM ${population} ORDER BY id`;

export const startOf = (seed: string, total: bigint): bigint => BigInt(`0x${hash('sha256', seed)}`) % total;

/** Evenly spaced units of money, counted from 1. Each unit of the total has the same chance, whatever the size. */
export const unitsToPick = (start: bigint, total: bigint, size: number): bigint[] =>
  Array.from({ length: size }, (_, step) => (start + BigInt(step) * total) / BigInt(size) + 1n);

/** The items that hold the units, each with the number of its `hits`. */
export const holdersOf = (laidOut: Relation, units: readonly bigint[]): Relation => sql`
  SELECT item.* EXCLUDE last_unit, count(*)::INTEGER AS hits
  FROM unnest(${units.map(String)}::BIGINT[]) AS picked(unit)
  ASOF JOIN (FROM ${laidOut} WHERE amount_minor <> 0) AS item ON picked.unit <= item.last_unit
  GROUP BY ALL ORDER BY id`;

export const plainMethod = (seed: string, size: number): string =>
  `Simple random sampling without replacement. Each item's key is the SHA-256 of the text "${seed}:" followed by its ` +
  `id, in UTF-8. The sample is the ${size} items whose keys sort first.`;

export const weightedMethod = (seed: string, size: number, total: bigint): string =>
  'Monetary-unit sampling at a fixed interval. The items are sorted by id, byte for byte, and their amounts are laid ' +
  `end to end without their signs, which makes ${total} minor units. The start is the SHA-256 of "${seed}", read as a ` +
  `number, modulo that total: ${startOf(seed, total)}. For k from 0 to ${size - 1}, unit number (start + k × total) ÷ ` +
  `${size} + 1 is picked, rounded down, and with it the item that holds it. An item that is at least as large as the ` +
  'interval is always picked, and may be hit several times. An item with no amount is never picked.';
