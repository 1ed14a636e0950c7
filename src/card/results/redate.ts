import { type Sql, sql } from '../../core/sql.js';
import { plot } from '../../files/write/plot.js';
import { jsonText, type TypedValue, typedColumns, typeName } from '../../files/write/text-values.js';
import type { JobResults } from '../../steps/job.js';
import type { Home } from '../../store/home.js';
import type { Run } from '../../store/runs.js';
import { keptValue, PERIODS, rawName } from '../rules/columns.js';
import { isExcluded } from '../rules/redate.js';
import type { RedateTally } from '../rules/redate-summary.js';
import type { RedateSettings } from '../rules/settings.js';
import { redateCharts } from './charts.js';
import { inputOf, type Parsed, readingNotices, rowCount } from './input.js';
import { type NamedValue, spellingOf, transactionsTable } from './table.js';

export interface CardRedateSummary extends RedateTally {
  rows: number;
  /** The debits that the January 2024 correction dated a day earlier. */
  correctedRows: number;
}

const summaryOf = (home: Home, run: Run): CardRedateSummary => ({
  ...home.steps.checkpoint<Omit<CardRedateSummary, 'rows'>>(run.id, 'adjust').facts,
  rows: rowCount(inputOf(home, run.id)),
});

/** A card type that matches no row is most often a wrong profile. */
function explainMissingTypes(summary: CardRedateSummary, { profile, countries }: RedateSettings): string[] {
  const { rows, excludedRows, debits, credits } = summary;
  if (rows === 0) return [];
  if (excludedRows === rows) {
    return [`No row has ${countries?.join(' or ')} in "${profile.segment}", so nothing moved.`];
  }
  const noRowIs = (type: string): string => `No row has the card type "${type}" in "${profile.card_type}"`;
  if (debits.rows === 0) return [`${noRowIs(profile.debit)}, so nothing moved. A profile's "debit" names that type.`];
  return credits.rows === 0 ? [`${noRowIs(profile.credit)}, so debits were spread evenly.`] : [];
}

/** A date, in a column that also holds what excluded rows had there. */
function besideOriginals(day: Sql, original: TypedValue, settings: RedateSettings): Sql {
  const either = (kept: Sql, rewritten: Sql): Sql =>
    sql`CASE WHEN ${isExcluded(settings)} THEN ${kept} ELSE ${rewritten} END`;
  if (/^(DATE|VARCHAR|TIMESTAMP[A-Z_ ]*)$/.test(typeName(original.type))) {
    return either(original.value, sql`cast_to_type(${day}, ${original.value})`);
  }
  return either(sql`nullif(${jsonText(original)}, 'null')::JSON`, sql`to_json(${day})`);
}

async function columnsOf(
  home: Home,
  input: Parsed,
  settings: RedateSettings,
  hasExcluded: boolean,
): Promise<NamedValue[]> {
  const rows = await home.checkpoints.read(input, 'rows');
  const originals = hasExcluded ? await home.tables.withSession((session) => typedColumns(session, rows)) : [];
  const { date } = settings.profile;
  const kept = input.facts.columns.map(({ name, key }, index): NamedValue => {
    const value = keptValue(index);
    if (key === date) return { name: rawName(name), value };
    if (!PERIODS.includes(key)) return { name, value };
    const firstDay = sql`date_trunc(${key}, new_day)::DATE`;
    const original = originals.find((column) => column.name === value.text);
    return { name, value: original ? besideOriginals(firstDay, original, settings) : firstDay };
  });
  return [...kept, { name: spellingOf(input, date), value: sql`new_day` }];
}

export const cardRedateResults: JobResults<RedateSettings, CardRedateSummary> = {
  outcome(home, run) {
    const summary = summaryOf(home, run);
    const notices = [...readingNotices(home, run.id), ...explainMissingTypes(summary, run.request.settings)];
    return { counts: { transactions: summary.rows }, summary, notices };
  },

  async output(home, run) {
    const summary = summaryOf(home, run);
    const input = inputOf(home, run.id);
    const columns = await columnsOf(home, input, run.request.settings, summary.excludedRows > 0);
    return {
      tables: [await transactionsTable(home, run.id, columns)],
      attachments: [{ name: 'daily_totals.svg', render: async () => plot(redateCharts(summary)) }],
    };
  },
};
