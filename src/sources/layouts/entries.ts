import { identifier, joinSql, type Relation, type Sql, sql } from '../../core/sql.js';
import { withSections } from '../../files/read/csv/repeated-header.js';
import { entryColumns } from './entry-columns.js';
import type { KindRule, Layout, Test, When } from './layout.js';
import { withShares } from './shares.js';
import { asOfWholeFile } from './snapshots.js';
import { gatewaysOf, type KnownSources } from './source.js';
import type { Values } from './values.js';

const UNKNOWN: KindRule = { kind: 'unknown', when: {} };

const tested = (name: string): Sql => identifier(`tested_${name}`);

/** A cell as tests know it: in lower case, with plain spaces, and never null. */
const asWords = (text: Sql): Sql => sql`replace(lower(coalesce(${text}, '')), ${'\u00A0'}, ' ')`;

function passes(text: Sql, test: Test): Sql {
  if (test instanceof RegExp) return sql`regexp_full_match(${text}, ${test.source})`;
  return 'not' in test ? sql`NOT (${passes(text, test.not)})` : sql`${text} IN (${joinSql(test)})`;
}

const holds = (when: When): Sql =>
  joinSql([true, ...Object.entries(when).map(([name, test]) => passes(tested(name), test))], ' AND ');

function firstThatHolds(branches: readonly (readonly [Sql, Sql | string | number | null])[], otherwise: Sql): Sql {
  if (branches.length === 0) return otherwise;
  const cases = branches.map(([condition, value]) => sql`WHEN ${condition} THEN ${value}`);
  return sql`CASE ${joinSql(cases, ' ')} ELSE ${otherwise} END`;
}

/** Each column by the rule that fits the row. Most rules agree on most columns, and share one branch. */
function byRule(columnsByRule: readonly Record<string, Sql>[]): Record<string, Sql> {
  const columnOf = (name: string): Sql => {
    const rulesByValue = new Map<string, { value: Sql; rules: number[] }>();
    for (const [rule, columns] of columnsByRule.entries()) {
      const value = columns[name] as Sql;
      rulesByValue.set(value.text, { value, rules: [...(rulesByValue.get(value.text)?.rules ?? []), rule] });
    }
    const groups = [...rulesByValue.values()];
    const branches = groups.map(({ value, rules }) => [sql`rule IN (${joinSql(rules)})`, value] as const);
    return firstThatHolds(branches.slice(0, -1), groups.at(-1)?.value as Sql);
  };
  return Object.fromEntries(Object.keys(columnsByRule[0] ?? {}).map((name) => [name, columnOf(name)]));
}

const selected = (columns: Record<string, Sql>): Sql =>
  joinSql(Object.entries(columns).map(([name, value]) => sql`${value} AS ${identifier(name)}`));

/** Gives each row the `rule` that decides its kind, and its `state`. */
function judging(layout: Layout, rules: readonly KindRule[], values: Values): (rows: Relation) => Relation {
  const { minor } = values.amount(layout.fields.amount);
  const cells = Object.entries(layout.cells).map(
    ([name, source]) => sql`${asWords(values.of(source, 'text'))} AS ${tested(name)}`,
  );
  const sign = sql`CASE sign(${minor}) WHEN 1 THEN '+' WHEN -1 THEN '-' WHEN 0 THEN '0' ELSE '' END`;
  const rule = firstThatHolds(
    rules.map(({ when }, index) => [holds(when), index] as const),
    sql`NULL`,
  );
  const state = firstThatHolds(
    (layout.states ?? []).map(({ when, state }) => [holds(when), state] as const),
    sql`NULL`,
  );
  return (rows) => sql`
    SELECT *, ${state}::VARCHAR AS state
    FROM (
      SELECT *, ${rule} AS rule, ${rules.map(({ kind }) => kind)}[rule + 1] AS tested_kind
      FROM (SELECT *, ${joinSql([...cells, sql`${sign} AS tested_sign`])} FROM ${rows})
    )`;
}

/** An id for a row that has none. Like rows are numbered within their section, so an overlapping download repeats them. */
const withDerivedIds = (entries: Relation, { isJournal }: Layout): Relation => sql`
  WITH stemmed AS (
    SELECT *,
      CASE WHEN record_id IS NULL THEN concat_ws(':',
        regexp_replace(id_stem, '[^A-Za-z0-9._:-]+', '_', 'g'),
        strftime(posted_at::TIMESTAMP, ${isJournal ? '%Y%m%dT%H%M' : '%Y%m%dT%H%M%S'}),
        -- Only some downloads have the amount in the buyer's currency.
        abs(coalesce(gross_minor, amount_minor)::BIGINT)
      ) END AS likeness
    FROM ${entries}
  )
  SELECT * EXCLUDE (likeness, section) REPLACE (
    CASE WHEN record_id IS NULL AND id_stem IS NOT NULL
      THEN concat(likeness, ':', row_number() OVER (PARTITION BY section, likeness, suffix ORDER BY record_number))
      ELSE record_id END AS record_id
  )
  FROM stemmed`;

/** What all the entries of one row share. */
const SHARED = sql`record_number, flagged_fields, state, processor, report, type, awaits_payment, gateway`;

/** Asks `values` for all that a layout reads, and gives the query that then turns rows into entries. */
export function entriesQuery(layout: Layout, sources: KnownSources, values: Values): (rows: Relation) => Relation {
  const rules = [...layout.kinds, UNKNOWN];
  const judged = judging(layout, rules, values);
  const columnsOf = ({ kind, fields }: KindRule): Record<string, Sql> =>
    entryColumns(layout, kind, { ...layout.fields, ...fields }, values);
  const gateways = gatewaysOf(layout, sources).map(
    ([processor, pattern]) => [passes(tested('gateway'), pattern), processor] as const,
  );
  const common = selected({
    processor: sql`${layout.processor}`,
    report: sql`${layout.report}`,
    type: values.of(layout.cells.type, 'text'),
    awaits_payment: layout.awaitsPayment?.length
      ? sql`(${joinSql(layout.awaitsPayment.map(holds), ' OR ')})`
      : sql`NULL`,
    gateway: layout.cells.gateway ? firstThatHolds(gateways, tested('gateway')) : sql`${layout.processor}`,
  });
  const kind = sql`if(state = 'unknown', 'unknown', tested_kind)`;
  const own = selected({ kind, suffix: sql`''`, ...byRule(rules.map(columnsOf)) });
  const further = (layout.also ?? []).map((rule) => ({
    columns: selected({ kind: sql`${rule.kind}`, suffix: sql`${rule.suffix}`, ...columnsOf(rule) }),
    applies: sql`state IS NULL AND tested_kind NOT IN ('test', 'memo', 'unknown') AND ${holds(rule.when)}`,
  }));
  const derivesIds = [layout, ...rules].some(({ fields }) => fields?.idStem);

  return (rows) => {
    const parts = further.map(
      ({ columns, applies }) => sql`
        FROM (SELECT ${SHARED}, ${columns} FROM judged WHERE ${applies}) WHERE amount_minor <> 0`,
    );
    const entries = sql`
      WITH judged AS (SELECT *, ${common} FROM ${judged(values.over(rows))})
      ${joinSql([sql`SELECT ${SHARED}, ${own} FROM judged`, ...parts], ' UNION ALL ')}`;
    const isSnapshot = layout.snapshotTimes && !layout.listsChanges;
    const dated = isSnapshot ? asOfWholeFile(withSections(entries, values.table)) : entries;
    const identified = derivesIds ? withDerivedIds(withSections(dated, values.table), layout) : dated;
    const suffixed =
      parts.length === 0 ? identified : sql`SELECT * REPLACE (record_id || suffix AS record_id) FROM ${identified}`;
    return layout.sharesCaptures ? withShares(suffixed) : suffixed;
  };
}
