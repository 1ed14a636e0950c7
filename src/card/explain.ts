import { invariant } from '../core/errors.js';
import { type Sql, sql } from '../core/sql.js';
import { describeRows, style } from '../core/terminal.js';
import type { Session } from '../duckdb/session.js';
import type { Row } from '../files/compare.js';
import { locateRecords } from '../files/read/table.js';
import { objectBatches } from '../files/write/objects.js';
import type { JobAudit, JobResults } from '../steps/job.js';
import { describeOrigin, MORE, type Origin } from '../steps/origin.js';
import type { Home } from '../store/home.js';
import type { Run } from '../store/runs.js';
import { cardLagResults, cardRedateResults } from './results/index.js';
import { inputOf, inputRows, type Parsed, parsedFiles, rowCount } from './results/input.js';
import { keptValue } from './rules/columns.js';
import type { LagSettings, RedateSettings } from './rules/settings.js';
import { planFor } from './steps/parse.js';

type CardRun = Run<LagSettings | RedateSettings>;
type CardAudit = JobAudit<LagSettings | RedateSettings, TransactionStory>;

export interface ExplainedTransaction extends Origin {
  /** Its row in `transactions`. */
  row: Row;
  /** Why it has that factor or that date. */
  rule: string;
}

/** What a card job made of the rows that have one id. */
export interface TransactionStory {
  kind: 'transaction';
  transactions: ExplainedTransaction[];
  truncated: boolean;
}

interface Match {
  position: bigint;
  /** Only where rows of the file were left out. Otherwise it follows from the position. */
  record_number: bigint | null;
}

const MAX_TRANSACTIONS = 20;

/** `id` is a value of the profile's id column, or `row:N` for the Nth row, since `lag` needs no ids. */
async function transactionStoryOf(
  [home, run, session, id]: Parameters<CardAudit['explain']>,
  results: JobResults,
  ruleOf: typeof lagRule,
): Promise<TransactionStory | undefined> {
  const input = inputOf(home, run.id);
  const matches = await session.all<Match>(sql`
    SELECT position, record_number FROM ${await inputRows(home, input)} WHERE ${isNamed(input, run, id)}
    ORDER BY position LIMIT ${MAX_TRANSACTIONS + 1}`);
  if (matches.length === 0) return undefined;

  const [table] = (await results.output(home, run)).tables;
  invariant(table?.name === 'transactions', "a card job's first table is its transactions");
  const transactions: ExplainedTransaction[] = [];
  for (const match of matches.slice(0, MAX_TRANSACTIONS)) {
    const rule = await ruleOf(home, run, session, match);
    const origin = await originOf(home, run, session, match);
    const itsRow = sql`FROM ${table.rows} LIMIT 1 OFFSET ${match.position}`;
    for await (const rows of objectBatches<Row>(session, itsRow, table.names)) {
      transactions.push(...rows.map((row) => ({ ...origin, row, rule })));
    }
  }
  return { kind: 'transaction', transactions, truncated: matches.length > MAX_TRANSACTIONS };
}

function isNamed(input: Parsed, run: CardRun, id: string): Sql {
  const number = /^row:([1-9][0-9]{0,14})$/.exec(id)?.[1];
  if (number) return sql`position = ${Number(number) - 1}`;
  const column = run.request.settings.profile.id.toLowerCase();
  const index = input.facts.columns.findIndex(({ key }) => key.toLowerCase() === column);
  // A column of mixed types holds JSON.
  return index < 0 ? sql`false` : sql`${keptValue(index)}::VARCHAR IN (${id}, ${JSON.stringify(id)})`;
}

async function originOf(home: Home, run: CardRun, session: Session, match: Match): Promise<Origin> {
  let index = 0;
  let position = Number(match.position);
  for (const parsed of parsedFiles(home, run.id, 'input')) {
    if (position < rowCount(parsed)) break;
    position -= rowCount(parsed);
    index++;
  }
  const source = home.manifests.files(run.id).filter(({ role }) => role === 'input')[index];
  invariant(source, 'every transaction is from an input');

  const file = { path: await home.evidence.open(source), name: source.name };
  const expects = Object.values(planFor(source, run).fields).map(({ column }) => column);
  const request = { session, file, options: run.request.settings.reading, expects };
  const [record] = await locateRecords(request, [Number(match.record_number ?? position + 1)]);
  invariant(record, 'a parsed record is in its file');
  return { file: source.name, sha256: source.sha256, line: record.line, text: record.text };
}

async function stored<Values>(
  { home, run, session, match }: { home: Home; run: CardRun; session: Session; match: Match },
  step: string,
  table: string,
): Promise<Values | undefined> {
  const rows = await home.checkpoints.read(home.steps.checkpoint(run.id, step), table);
  return (await session.all<Values>(sql`FROM ${rows} WHERE position = ${match.position}`))[0];
}

interface LagAdjustment {
  current_lag_calculated: number | null;
  txns_percent_fill: number | null;
  is_capped: boolean | null;
}

async function lagRule(home: Home, run: CardRun, session: Session, match: Match): Promise<string> {
  const { central, maxAdjustment } = run.request.settings as LagSettings;
  if (central) return "with --central, a selected row's factor is 1 over its own central value, and any other is 1";
  const cell = await stored<LagAdjustment>({ home, run, session, match }, 'adjust', 'adjustments');
  if (!cell || cell.txns_percent_fill === null) {
    return 'the factor is 1: the row is not selected, is outside the last 28 days, or its series has no sample';
  }
  const share = `${(100 * cell.txns_percent_fill).toFixed(1)}%`;
  const factor = cell.is_capped ? `capped at ${maxAdjustment}` : '1 over that share';
  return `for its series and weekday, ${share} of a day's rows have arrived by lag ${cell.current_lag_calculated}, so the factor is ${factor}`;
}

async function redateRule(home: Home, run: CardRun, session: Session, match: Match): Promise<string> {
  const context = { home, run, session, match };
  const steps = [
    (await stored(context, 'spread', 'corrections')) && 'the January 2024 correction dated it a day earlier',
    (await stored(context, 'spread', 'moves')) &&
      'it is a debit in a block of closed days, over which debits are spread as credits are',
  ];
  return steps.filter(Boolean).join('; ') || 'it keeps its date: only debits in a block of closed days are spread';
}

function describeTransactions({ transactions, truncated }: TransactionStory): string[] {
  const described = transactions.map(({ row, rule, ...origin }) =>
    [describeOrigin(origin), describeRows(Object.keys(row), [row]), style('bold', `Why: ${rule}.`)].join('\n'),
  );
  return [...described, truncated ? MORE : ''];
}

export const lagAudit: CardAudit = {
  explain: (...question) => transactionStoryOf(question, cardLagResults, lagRule),
  describeStory: describeTransactions,
};

export const redateAudit: CardAudit = {
  explain: (...question) => transactionStoryOf(question, cardRedateResults, redateRule),
  describeStory: describeTransactions,
};
