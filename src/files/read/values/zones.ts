import { tzOffset } from '@date-fns/tz/tzOffset';
import { type Sql, sql } from '../../../core/sql.js';
import { isTimezone } from '../../../core/time.js';

/** Hours ahead of UTC. Several mean that the abbreviation is used for several zones. */
const ABBREVIATIONS: Readonly<Record<string, readonly number[]>> = {
  ...{ Z: [0], UTC: [0], GMT: [0], WET: [0], WEST: [1], BST: [1], CET: [1], CEST: [2], MEZ: [1], MESZ: [2] },
  ...{ EET: [2], EEST: [3], MSK: [3], TRT: [3], WAT: [1], CAT: [2], SAST: [2], EAT: [3] },
  ...{ HST: [-10], AKST: [-9], AKDT: [-8], PST: [-8], PDT: [-7], MST: [-7], MDT: [-6], CDT: [-5], EST: [-5] },
  ...{ EDT: [-4], ADT: [-3], NST: [-3.5], NDT: [-2.5], BRT: [-3], BRST: [-2], ART: [-3], COT: [-5] },
  ...{ PKT: [5], ICT: [7], WIB: [7], SGT: [8], HKT: [8], MYT: [8], PHT: [8], JST: [9], KST: [9] },
  ...{ AWST: [8], ACST: [9.5], ACDT: [10.5], AEST: [10], AEDT: [11], NZST: [12], NZDT: [13] },
  ...{ CST: [-6, 8], IST: [5.5, 1, 2], AST: [-4, 3], GST: [4, -2] },
};

const WINTER_AND_SUMMER = [new Date('2025-01-15'), new Date('2025-07-15')];

/** Asking `Intl` is slow, and a column repeats its zone in every row. */
const knownZones = new Set<string>();

export function isZoneName(name: string): boolean {
  if (!name.includes('/')) return Object.hasOwn(ABBREVIATIONS, name.toUpperCase());
  if (!knownZones.has(name) && isTimezone(name)) knownZones.add(name);
  return knownZones.has(name);
}

/** A `TIMESTAMPTZ` as a `TIMESTAMP` in UTC. It is twice as quick as the cast. */
export const inUtc = (instant: Sql): Sql => sql`make_timestamp(epoch_us(${instant}))`;

export const fromZone = (wallTime: Sql, zone: string): Sql => inUtc(sql`timezone(${zone}, ${wallTime})`);

/** Whether a zone's clocks skipped a time or showed it twice. `instant` is what `fromZone` made of it. */
export function isInClockChange(wallTime: Sql, instant: Sql, zone: string): Sql {
  const shownAt = (utc: Sql): Sql => sql`timezone(${zone}, make_timestamptz(epoch_us(${utc})))`;
  // Converting is slow, and clocks change at night.
  return sql`
    CASE WHEN hour(${wallTime}) NOT BETWEEN 4 AND 21
      THEN ${shownAt(instant)} <> ${wallTime} OR ${shownAt(sql`${instant} - INTERVAL 1 HOUR`)} = ${wallTime}
      ELSE false END`;
}

/** A time in the zone written beside it. Nothing if that could be several, and `inputZone` is none of them. */
export function fromNamedZone(wallTime: Sql, name: string, inputZone: string | undefined): Sql | undefined {
  const candidates = ABBREVIATIONS[name.toUpperCase()];
  if (!candidates) return fromZone(wallTime, name);
  const isInInputZone = (hours: number): boolean =>
    inputZone !== undefined && WINTER_AND_SUMMER.some((day) => tzOffset(inputZone, day) === hours * 60);
  const hours = candidates.length === 1 ? candidates[0] : candidates.find(isInInputZone);
  if (hours === undefined) return undefined;
  return hours === 0 ? wallTime : sql`${wallTime} - to_minutes(${hours * 60})`;
}
