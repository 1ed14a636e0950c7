import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../support/daybook.js';
import { scratchFolder } from '../support/scratch.js';

const docs = readdirSync(join(ROOT, 'docs'), { recursive: true, encoding: 'utf8' })
  .filter((name) => name.endsWith('.md'))
  .map((name) => `docs/${name}`);
export const PAGES = ['README.md', 'CONTRIBUTING.md', 'examples/shop/README.md', ...docs];

/** The pages whose `text` blocks show what the commands before them print, each with the number of such blocks. */
export const WALK_THROUGHS = {
  'docs/tutorial.md': 3,
  'docs/guides/transfer.md': 1,
  'docs/guides/cancelled-order.md': 1,
  'docs/guides/late-file.md': 1,
  'docs/guides/correction.md': 2,
};

export const read = (path: string) => readFileSync(join(ROOT, path), 'utf8');

export const blocksOf = (page: string, language: string) =>
  [...read(page).matchAll(new RegExp(`^\`\`\`(?:${language})\n(.*?)^\`\`\``, 'gms'))].map(([, text]) => text);

const order = (id: string) => {
  const items = [{ line_id: '1', sku: 'MUG', quantity: 1, unit_price_minor: 900 }];
  const header = { schema_version: 1, order_id: id, customer_id: 'C-1', currency: 'USD' };
  return `${JSON.stringify({ ...header, items, placed_at: '2026-01-05T10:00:00Z' })}\n`;
};

// The columns of the default profile, of skywalker's, and of the one that docs/reference/card.md shows.
const CARDS = `txn_id,date,posted_on,file_date,card_type,funding,source,txn_type,bank,yipit_cobrand_id,merchant,amount
t1,2026-01-05,2026-01-05,2026-01-06,debit,debit,bank,debit,north,1,grocer,12.50
`;

/** A row a day, so that a scheduled job finds no feed silent. */
function withRowsUpToToday(csv: string) {
  const [header, first] = csv.split('\n');
  const rows = [];
  for (let day = new Date('2025-12-01'); day <= new Date(); day.setUTCDate(day.getUTCDate() + 1)) {
    const date = day.toISOString().slice(0, 10);
    rows.push(date + first.replace(/\d{4}-\d\d-\d\d/g, date));
  }
  return [header, ...rows, ''].join('\n');
}

/** A folder with every file that the docs' examples name, and with daybook installed. */
export function sandbox() {
  const feeds = ['orders', 'captures', 'refunds'].flatMap((feed) => {
    const january = read(`examples/demo/${feed}.csv`);
    return [
      [`${feed}/january.csv`, january],
      [`inbox/${feed}/daily.csv`, withRowsUpToToday(january)],
    ];
  });
  const folder = scratchFolder({
    ...Object.fromEntries(feeds),
    'advice.csv': blocksOf('docs/guides/own-files.md', 'csv')[0],
    'carrier.yaml': blocksOf('docs/guides/own-files.md', 'yaml')[0],
    'till.csv': blocksOf('docs/guides/own-files.md', 'csv')[1],
    'till.yaml': blocksOf('docs/guides/own-files.md', 'yaml')[2],
    'cancelled.csv': blocksOf('docs/guides/cancelled-order.md', 'csv')[0],
    'profile.json': blocksOf('docs/reference/card.md', 'json')[0],
    'cards.csv': CARDS,
    'events.jsonl': order('A-1001'),
    'monday.jsonl': order('M-1'),
    'tuesday.jsonl': order('T-1'),
    'konto.csv': 'Tag;Text;Haben\n08.01.2026;STRIPE po_0108;180,74\n',
  });
  cpSync(join(ROOT, 'examples'), join(folder, 'examples'), { recursive: true });
  cpSync(join(ROOT, 'examples/shop'), folder, { recursive: true });
  mkdirSync(join(folder, 'node_modules'));
  symlinkSync(ROOT, join(folder, 'node_modules/daybook'));
  return folder;
}
