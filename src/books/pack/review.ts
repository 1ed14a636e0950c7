// What a reviewer goes through: the breaks, the decisions and the corrections.
import { monthInWords, withTimesInWords } from '../../core/plain-time.js';
import { type Relation, relationOf, type Sql, sql } from '../../core/sql.js';
import { localDate } from '../../reconcile/bank/rules/days.js';
import { STANDING_TITLES, wordsOf } from '../../reconcile/breaks/catalogue.js';
import { asLogged, type LoggedDecision } from '../../reconcile/breaks/decisions/log.js';
import { verdictOf } from '../../reconcile/breaks/decisions/text.js';
import { subjectInWords } from '../../reconcile/results/plain-words.js';
import type { KnownSources } from '../../sources/layouts/source.js';
import { ROLE_ORDER } from '../chart.js';
import type { ClosedMonth } from '../month.js';
import type { Role } from '../postings.js';
import { CAUSE_TITLES, EVENT_TITLES, titleIn } from '../words.js';
import {
  type Column,
  CURRENCY,
  count,
  day,
  money,
  type PackSource,
  type PackTable,
  type Row,
  SIDES,
  sheetOnly,
  text,
  withSides,
} from './table.js';

const subjectOf = (id: unknown, { order_number }: Row, sources: KnownSources): string =>
  subjectInWords({ id: String(id), orderNumber: order_number as string | null }, sources);

const about = (name: string, sources: KnownSources): Column => ({
  heading: 'About',
  show: (row) => subjectOf(row[name], row, sources),
});

const WHAT_IS_WRONG = text('What is wrong', 'kind', (kind) => wordsOf(kind).title);

/** Their amounts have no total, since two breaks can show the same money. */
export const breaks = ({ month, sources }: PackSource): PackTable => ({
  file: 'breaks.csv',
  title: 'Breaks',
  caption: "All that did not agree at the month's end. The open breaks are carried into the next month.",
  rows: sql`
    SELECT id, order_number, kind, standing, ${localDate(sql`since`, month.timezone)} AS since, age_days, currency,
      amount_minor, assignee, note, accepted_by, accepted_reason, account, why
    FROM ${month.breaks}`,
  digest: (rows) => ({
    rows: sql`FROM ${rows} WHERE standing = 'open'`,
    columns: [about('id', sources), WHAT_IS_WRONG, day('Since', 'since'), CURRENCY, money('Amount', 'amount_minor')],
    remark: 'Only those are shown here.',
  }),
  columns: [
    about('id', sources),
    WHAT_IS_WRONG,
    text('Standing', 'standing', titleIn(STANDING_TITLES)),
    day('Since', 'since'),
    CURRENCY,
    money('Amount', 'amount_minor'),
    sheetOnly({ heading: 'Person', show: (row) => String(row.accepted_by ?? row.assignee ?? '') }),
    sheetOnly({
      heading: 'Remark',
      show: (row) => String(row.accepted_reason ?? row.note ?? withTimesInWords(String(row.why ?? ''), month.timezone)),
    }),
  ],
});

function verdictInWords(decision: LoggedDecision): string {
  const { kind, account, id, assignee, followUp } = decision;
  if (kind === 'accept') return account ? `Written off to ${account}` : 'Accepted';
  if (kind === 'undo') return `Takes back ${id.replace(':', ' ')}`;
  if (kind === 'forget') return 'No longer counts';
  if (kind === 'note') {
    return ['Noted', assignee && `given to ${assignee}`, followUp && `to follow up on ${followUp}`]
      .filter(Boolean)
      .join(', ');
  }
  return kind === 'reopen' ? 'Reopened' : `It ${verdictOf(decision)}`;
}

const DECISION = {
  ...{ decision: 'INTEGER', at: 'TIMESTAMP', by: 'VARCHAR', kind: 'VARCHAR', id: 'VARCHAR', verdict: 'VARCHAR' },
  ...{ reason: 'VARCHAR', undoneBy: 'INTEGER', seal: 'VARCHAR' },
};

/** The number that staff know for each record, and for an order's break about its refunds. */
const orderNumbers = ({ postingsToDate }: ClosedMonth, ids: Sql): Relation => sql`
  SELECT id, min(order_number) AS order_number
  FROM (SELECT unnest([record, replace(record, 'order:', 'refunds:')]) AS id, order_number FROM ${postingsToDate})
  WHERE id IN ${ids} GROUP BY id HAVING count(DISTINCT order_number) = 1`;

export function decisions({ home, month, sources }: PackSource): PackTable {
  const { after, upTo } = month.decisions;
  const log = asLogged(home.decisions.list({ series: month.run.series, upTo }))
    .filter(({ decision, kind }) => decision > after && kind !== 'close')
    .map((decision) => ({ ...decision, verdict: verdictInWords(decision) }));
  const aboutWhat = ({ kind, id, ...row }: Row): string => {
    if (kind === 'undo') return '';
    if (kind === 'reopen') return monthInWords(String(id));
    if (kind === 'bank_rule') return `The text "${String(id).slice('rule:'.length)}"`;
    return kind === 'forget' ? `File ${id}` : subjectOf(id, row, sources);
  };
  return {
    file: 'decisions.csv',
    title: 'Decisions',
    caption: 'What people decided since the last close. Each decision is sealed.',
    rows: sql`
      WITH decided AS MATERIALIZED (${relationOf(DECISION, log)})
      SELECT decision, ${localDate(sql`"at"`, month.timezone)} AS decided_on, "by" AS decided_by, decided.kind, id,
        coalesce(break.order_number, numbered.order_number) AS order_number, verdict, currency, amount_minor, reason,
        "undoneBy" AS undone_by, seal
      FROM decided
      LEFT JOIN ${month.breaks} AS break USING (id)
      LEFT JOIN ${orderNumbers(month, sql`SELECT id FROM decided`)} AS numbered USING (id)
      ORDER BY decision`,
    columns: [
      text('No.', 'decision'),
      day('On', 'decided_on'),
      text('By', 'decided_by'),
      { heading: 'About', show: aboutWhat },
      {
        heading: 'Decision',
        show: (row) => `${row.verdict}${row.undone_by ? ` (taken back by no. ${row.undone_by})` : ''}`,
      },
      sheetOnly(CURRENCY),
      sheetOnly(money('Amount', 'amount_minor')),
      text('Reason', 'reason'),
    ],
  };
}

export function corrections({ month, chart, sources }: PackSource): PackTable {
  const accountOf = ({ role, party, currency }: Row): string =>
    chart({ role: role as Role, party: party as string | null, currency: String(currency) }).name;
  const account = { heading: 'Account', show: accountOf };
  return {
    title: 'Corrections',
    caption: 'What later files and decisions changed in closed months. It is booked in this month.',
    rows: withSides(month.corrections),
    digest: (rows) => ({
      rows: withSides(sql`
        SELECT role, party, currency, count(DISTINCT record) AS records, sum(amount_minor) AS amount_minor
        FROM ${rows} GROUP BY role, party, currency ORDER BY currency, list_position(${ROLE_ORDER}, role), party`),
      columns: [account, count('Records', 'records'), CURRENCY, ...SIDES],
      remark: 'The workbook lists each record, with its cause and its row.',
    }),
    columns: [
      day('Belongs to', 'belongs_to'),
      about('record', sources),
      sheetOnly(text('Entry', 'event', titleIn(EVENT_TITLES))),
      text('Cause', 'cause', titleIn(CAUSE_TITLES)),
      account,
      CURRENCY,
      ...SIDES,
      sheetOnly(text('File', 'file')),
      sheetOnly(count('Line', 'line')),
    ],
  };
}
