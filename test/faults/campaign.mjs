// npm run faults -- [--seed N] [--scenario NAME]… [--kind TEXT]… [--scale N]. docs/reliability.md explains it.
import { parseArgs } from 'node:util';
import { SCENARIOS } from './scenarios.mjs';
import { Stage } from './stage.mjs';
import { ALL_KINDS, trials } from './trials.mjs';

const { values: options } = parseArgs({
  options: {
    seed: { type: 'string', default: '1' },
    scale: { type: 'string', default: '1' },
    scenario: { type: 'string', multiple: true, default: Object.keys(SCENARIOS) },
    kind: { type: 'string', multiple: true, default: [''] },
  },
});

const kinds = Object.keys(ALL_KINDS).filter((kind) => options.kind.some((text) => kind.includes(text)));
const counts = Object.fromEntries(kinds.map((kind) => [kind, {}]));
const total = { struck: 0, broken: 0 };

async function runKind(stage, kind) {
  const count = Math.ceil(ALL_KINDS[kind].each * Number(options.scale));
  let struck = 0;
  for await (const { site, nth, broke } of trials(stage, kind, { seed: options.seed, count })) {
    struck++;
    if (!broke) continue;
    total.broken++;
    console.log(`BROKEN ${stage.name}, ${kind}, at ${site} #${nth}: ${broke.stack}`);
  }
  console.log(`${stage.name}, ${kind}: ${struck}`);
  counts[kind][stage.name] = struck;
  total.struck += struck;
}

for (const name of options.scenario) {
  if (!SCENARIOS[name]) throw new Error(`Choose a scenario from: ${Object.keys(SCENARIOS).join(', ')}`);
  const stage = new Stage(name);
  try {
    await stage.open();
    for (const kind of kinds) await runKind(stage, kind);
  } finally {
    await stage.close();
  }
}

console.table(counts);
console.log(`Seed ${options.seed}: ${total.struck} faults struck, and ${total.broken} broke a promise.`);
process.exitCode = total.broken === 0 && total.struck > 0 ? 0 : 1;
