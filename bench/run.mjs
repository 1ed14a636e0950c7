// Usage: npm run bench -- [SCENARIO…] [--only TEXT]… [--rounds N] [--scale 1] [--seed 7] [--python PATH]
// Prints a section of Markdown for each scenario. Without --rounds, each runs as many as it asks for.
// --only keeps the shapes whose names hold one of the texts.
import { mkdirSync, mkdtempSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { remove } from './processes.mjs';
import { printHeader, printRow } from './report.mjs';
import { workloadsIn } from './workloads/index.mjs';

const SCENARIOS = [
  ...['reconcile', 'daily', 'daily-shop', 'exports', 'statements', 'pull', 'normalize', 'card', 'audit', 'console'],
  ...['interfaces', 'commands', 'diff', 'month', 'year', 'shapes', 'other-shapes', 'growth'],
];

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    only: { type: 'string', multiple: true },
    rounds: { type: 'string' },
    scale: { type: 'string', default: '1' },
    seed: { type: 'string', default: '7' },
    python: { type: 'string' },
  },
});
const unknown = positionals.find((name) => !SCENARIOS.includes(name));
if (unknown) throw new Error(`There is no scenario "${unknown}". Choose from: ${SCENARIOS.join(', ')}`);

const root = mkdtempSync(join(tmpdir(), 'daybook-bench-'));
process.on('exit', () => remove(root));
process.on('SIGINT', () => process.exit(130));

const seed = Number(values.seed);
const scaled = (size) => Math.ceil(size * Number(values.scale));
const isWanted = (name) => values.only?.some((text) => name.includes(text)) ?? true;
const settings = { seed, scaled, isWanted, python: values.python, workloads: workloadsIn(root, { seed, scaled }) };

async function runScenario(name, folder) {
  const { default: measure, section } = await import(`./scenarios/${name}.mjs`);
  const rounds = Number(values.rounds ?? section.rounds ?? 1);
  printHeader(section);
  for await (const cells of measure({ ...settings, rounds, folder })) printRow(cells);
}

console.log(`${availableParallelism()} cores of ${cpus()[0].model}, Node ${process.versions.node}, seed ${seed}.`);
if (values.scale !== '1') console.log(`Every size below is multiplied by ${values.scale}.`);
for (const name of positionals.length > 0 ? positionals : SCENARIOS) {
  const [folder, started] = [join(root, name), performance.now()];
  mkdirSync(folder);
  // One failure should not cost the other scenarios' figures.
  await runScenario(name, folder).catch((error) => {
    console.error(error);
    process.exitCode = 1;
  });
  remove(folder);
  console.error(`(${name} took ${Math.round((performance.now() - started) / 1000)} s)`);
}
