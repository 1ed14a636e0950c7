// Usage: npm run bench -- [SCENARIO…] [--rounds 3] [--scale 1] [--seed 7] [--python PATH]
import { mkdtempSync, readdirSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import { inProject, remove } from './processes.mjs';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    rounds: { type: 'string', default: '3' },
    scale: { type: 'string', default: '1' },
    seed: { type: 'string', default: '7' },
    python: { type: 'string' },
  },
});
const known = readdirSync(inProject('bench/scenarios')).map((file) => basename(file, '.mjs'));
const unknown = positionals.find((name) => !known.includes(name));
if (unknown) throw new Error(`There is no scenario "${unknown}". Choose from: ${known.join(', ')}`);

const printRow = (cells) => console.log(`| ${cells.join(' | ')} |`);
const settings = {
  rounds: Number(values.rounds),
  seed: Number(values.seed),
  python: values.python,
  scaled: (size) => Math.ceil(size * Number(values.scale)),
};

console.log(`${availableParallelism()} cores of ${cpus()[0].model}, Node ${process.versions.node}\n`);
printRow(['Measure', 'daybook', 'Beside', 'Speed']);
printRow(['---', '---', '---', '---']);
for (const name of positionals.length > 0 ? positionals : known) {
  const folder = mkdtempSync(join(tmpdir(), 'daybook-bench-'));
  try {
    const { default: scenario } = await import(`./scenarios/${name}.mjs`);
    for await (const cells of scenario({ ...settings, folder })) printRow(cells);
  } finally {
    remove(folder);
  }
}
