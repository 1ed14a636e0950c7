// Scores the latest run of a home against the truth that make.mjs wrote, and exits with 0 if it passes.
// --details lists every missed problem, false break and wrong link.
//
//   node bench/shop/score.mjs DIR jan|feb [--details] -- DAYBOOK COMMAND...

import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { MONTHS } from './calendar.mjs';
import { judge, readTruth } from './judge.mjs';

const { values, positionals } = parseArgs({ allowPositionals: true, options: { details: { type: 'boolean' } } });
const [directory, month, program, ...leading] = positionals;
if (!program || !Object.hasOwn(MONTHS, month)) {
  console.error('usage: score.mjs DIR jan|feb [--details] -- DAYBOOK COMMAND...');
  process.exit(2);
}

const ask = (...args) => execFileSync(program, [...leading, ...args], { encoding: 'utf8', maxBuffer: 2 ** 29 });

function latestLedger() {
  const scratch = mkdtempSync(join(tmpdir(), 'daybook-score-'));
  try {
    ask('export', 'latest', '--out', join(scratch, 'out'), '--format', 'jsonl');
    const lines = readFileSync(join(scratch, 'out', 'ledger.jsonl'), 'utf8').split('\n');
    return lines.filter(Boolean).map((line) => JSON.parse(line));
  } finally {
    rmSync(scratch, { recursive: true });
  }
}

function printCounts(title, rows, labelOf) {
  const counts = new Map();
  for (const label of rows.map(labelOf)) counts.set(label, (counts.get(label) ?? 0) + 1);
  const commonestFirst = [...counts].sort((one, other) => other[1] - one[1]);
  console.log(`${title}: ${commonestFirst.map(([label, count]) => `${count} ${label}`).join(', ') || 'none'}`);
}

const { breaks } = JSON.parse(ask('breaks', '--json', '--no-estimate'));
const result = judge(readTruth(directory, month), { breaks, ledger: latestLedger() });
const { orders, problems, missed, falseBreaks, wrongLinks } = result;

if (values.details) {
  for (const row of missed) console.log(`missed ${row.kind} of ${row.amount_minor}: ${row.keys}`);
  for (const each of falseBreaks) console.log(`false ${each.kind} of ${each.amount}: ${each.id}`);
  for (const row of wrongLinks) console.log(`wrong ${row.id}: linked to ${row.linkedTo}, pays ${row.order_name}`);
}
printCounts('missed', missed, ({ kind }) => kind);
printCounts('false', falseBreaks, ({ kind, oddities }) => `${kind} (${oddities[0] ?? 'ordinary'})`);
printCounts('linked', result.linked, ({ clue }) => clue);
printCounts('not linked', result.unlinked, ({ clue }) => clue);
printCounts('linked wrongly', wrongLinks, ({ clue }) => clue);
console.log(
  `${orders} orders: ${problems - missed.length} of ${problems} problems found, ` +
    `${falseBreaks.length} false breaks, ${wrongLinks.length} wrong links`,
);
process.exitCode = result.passes ? 0 : 1;
