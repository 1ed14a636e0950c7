import { SAMPLE_TABLES } from '../../dist/audit/sample/descriptions.js';
import { LAG_TABLES, REDATE_TABLES } from '../../dist/card/descriptions.js';
import { CLOSE_FILES } from '../../dist/close/descriptions.js';
import { NORMALIZE_TABLES } from '../../dist/normalize/descriptions.js';
import { BREAKS_TABLE } from '../../dist/reconcile/descriptions/breaks.js';
import { ORDER_TABLES } from '../../dist/reconcile/descriptions/orders.js';
import { PAYOUT_TABLES } from '../../dist/reconcile/descriptions/payouts.js';
import { code, glossary, paragraphs, section, table } from './markdown.mjs';

/** The tables of each command that writes some. */
export const TABLES = {
  reconcile: { breaks: BREAKS_TABLE, ...ORDER_TABLES, ...PAYOUT_TABLES },
  'A closed month': CLOSE_FILES,
  'A sample': SAMPLE_TABLES,
  normalize: NORMALIZE_TABLES,
  'card lag': LAG_TABLES,
  'card redate': REDATE_TABLES,
};

function describe([name, { about, columns }]) {
  const entries = Object.entries(columns);
  const rows = entries.map(([column, description]) => [code(column), description.holds ?? description]);
  const labels = entries.map(([column, { labels }]) => labels && glossary([code(column), 'Meaning'], labels));
  return section(3, name, about, table(['Column', 'What it holds'], rows), labels);
}

export const tablesPage = () =>
  paragraphs(
    '# Tables',
    'These are the tables that the jobs, `daybook close` and `daybook sample` write. A column whose name ends in `_minor` holds money in minor units, so 1250 is 12.50 EUR. Times are in UTC. Text sorts by its UTF-8 bytes, with empty cells first.',
    Object.entries(TABLES).map(([title, tables]) => section(2, title, Object.entries(tables).map(describe))),
  );
