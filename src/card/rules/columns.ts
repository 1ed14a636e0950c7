import { type Sql, sql } from '../../core/sql.js';
import type { Field } from '../../files/read/field.js';
import { CURVE_COLUMNS, LAG_COLUMNS } from './lag.js';
import type { IdType } from './profiles.js';
import { groupFields, type LagSettings, type RedateSettings } from './settings.js';

/** What a run takes from one file. It is JSON, and with the file's content and how it is read, the key of its parse. */
export interface ReadPlan {
  /** The columns that the rules read, by what the rules call them. */
  fields: Record<string, { column: string; kind: Extract<Field['kind'], 'date' | 'key' | 'id' | 'number'> }>;
  /** For an input, whose every column passes through: the names that the run adds, and those that it rewrites. */
  passThrough?: { adds: string[]; rewrites: string[] };
  idType?: IdType | null;
}

/** An input's column, as it passes through. */
export interface KeptColumn {
  /** As the file spells it. */
  name: string;
  /** As the settings spell it, if they name it. */
  key: string;
  /** DuckDB's name for its type. */
  type: string;
}

/** Where the column at this index is kept. A user's own names never reach a query. */
export const keptValue = (index: number): Sql => sql`kept_${index}`;

const keyField = (name: string, column: string | null): ReadPlan['fields'] =>
  column === null ? {} : { [name]: { column, kind: 'key' } };

function sharedFields({ profile, groups }: LagSettings | RedateSettings): ReadPlan['fields'] {
  const groupKeys = groupFields(groups).map((name, index) => keyField(name, groups[index] ?? null));
  return Object.assign(
    { day: { column: profile.date, kind: 'date' } },
    keyField('card_type', profile.card_type),
    ...groupKeys,
  );
}

export function lagPlan(settings: LagSettings): ReadPlan {
  const { profile, hasPanel, central } = settings;
  return {
    fields: {
      ...sharedFields(settings),
      file_day: { column: profile.file_date, kind: 'date' },
      ...keyField('transaction_type', profile.transaction_type),
      ...keyField('user_id', hasPanel ? profile.user : null),
      ...(central && { central: { column: profile.central, kind: 'number' } }),
    },
    passThrough: { adds: LAG_COLUMNS, rewrites: [] },
  };
}

/** The columns that name a series in the curve. */
export const seriesColumns = ({ groups, profile }: LagSettings): string[] => [...groups, profile.card_type];

export const clashWithCurve = (settings: LagSettings): string | undefined =>
  seriesColumns(settings).find((column) => CURVE_COLUMNS.includes(column));

export const panelPlan = ({ profile }: LagSettings): ReadPlan => ({ fields: keyField('user_id', profile.user) });

/** Columns of these names follow the new date. */
export const PERIODS = ['month', 'quarter'];

export const rawName = (dateColumn: string): string => `${dateColumn}_raw`;

export function redatePlan(settings: RedateSettings): ReadPlan {
  const { profile, adjustmentType } = settings;
  return {
    fields: {
      ...sharedFields(settings),
      ...keyField('segment', profile.segment),
      id: { column: profile.id, kind: 'id' },
      ...(adjustmentType === 'revenue' && { amount: { column: profile.amount, kind: 'number' } }),
    },
    passThrough: { adds: [rawName(profile.date)], rewrites: PERIODS },
    idType: profile.id_type,
  };
}

export const CALENDAR_PLAN: ReadPlan = {
  fields: { day: { column: 'day', kind: 'date' }, fill_day: { column: 'fill_day', kind: 'date' } },
};
