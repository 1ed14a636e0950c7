// npm run faults -- [--faults N] [--seed N] [--tally FILE] [--processes N] [--scenario NAME]… [--kind TEXT]… [--site TEXT]
// docs/reliability.md explains it.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { parseArgs } from 'node:util';
import { SCENARIOS } from './scenarios.mjs';
import { keyOf, Tally } from './tally.mjs';
import { ALL_KINDS } from './trials.mjs';

const PROGRESS_MS = 15_000;

const { values: options } = parseArgs({
  options: {
    faults: { type: 'string', default: '5000' },
    seed: { type: 'string', default: '1' },
    tally: { type: 'string' },
    // The spare one works while another waits out a retry or one of Temporal's timeouts.
    processes: { type: 'string', default: String(availableParallelism() + 1) },
    scenario: { type: 'string', multiple: true, default: Object.keys(SCENARIOS) },
    kind: { type: 'string', multiple: true, default: [''] },
    site: { type: 'string', default: '' },
  },
});
if (!options.scenario.every((name) => SCENARIOS[name])) {
  throw new Error(`Choose a scenario from: ${Object.keys(SCENARIOS).join(', ')}`);
}

const [wanted, parts] = [Number(options.faults), Number(options.processes)];
const kinds = Object.keys(ALL_KINDS).filter((kind) => options.kind.some((text) => kind.includes(text)));
const tally = new Tally(options.tally);
const began = { at: Date.now(), struck: tally.struck };

function startStriker(part) {
  // In a group of its own, so that Ctrl-C does not reach the commands that are on trial.
  const striker = fork(new URL('striker.mjs', import.meta.url), { detached: true });
  const { scenario: scenarios, site, seed } = options;
  striker.send({ scenarios, kinds, site, seed, part, parts, tried: tally.trials.map(keyOf) });
  return striker.on('message', (trial) => {
    tally.add(trial);
    if (trial.broke) console.log(`BROKEN ${keyOf(trial)}: ${trial.broke}`);
    if (tally.struck >= wanted) stop();
  });
}

/** The trials that are under way end first. */
function stop() {
  for (const striker of strikers) striker.send('stop', () => {});
}

function printProgress() {
  const seconds = (Date.now() - began.at) / 1000;
  const rate = ((tally.struck - began.struck) / seconds).toFixed(1);
  console.log(
    `${Math.round(seconds)} s: ${tally.struck} of ${wanted}, ${tally.broken.length} broken, ${rate} a second`,
  );
}

const strikers = Array.from({ length: tally.struck < wanted ? parts : 0 }, (_, part) => startStriker(part));
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, stop);
setInterval(printProgress, PROGRESS_MS).unref();
const endings = await Promise.all(strikers.map((striker) => once(striker, 'exit')));
const crashes = endings.filter(([status]) => status !== 0).length;

console.table(tally.by('scenario'));
console.table(tally.by('kind'));
for (const trial of tally.broken) console.log(`BROKEN ${keyOf(trial)}`);
if (crashes > 0) console.log(`${crashes} of the campaign's own processes failed.`);
console.log(`Seed ${options.seed}: ${tally.struck} faults struck, and ${tally.broken.length} broke a promise.`);
process.exitCode = tally.broken.length === 0 && crashes === 0 && tally.struck > 0 ? 0 : 1;
