// One of the campaign's processes. It has its own copy of each stage, and brings on its part of the faults.
import { once } from 'node:events';
import { Stage } from './stage.mjs';
import { keyOf } from './tally.mjs';
import { allFaults, seeded, trial } from './trials.mjs';

const PATIENCE_MS = 600_000;

const [{ scenarios, kinds, site, seed, part, parts, tried }] = await once(process, 'message');
const done = new Set(tried);
let isStopping = false;
for (const event of ['message', 'disconnect']) {
  process.on(event, () => {
    isStopping = true;
  });
}

const nameOf = ({ stage, kind, site, nth }) => ({ scenario: stage.name, kind, site, nth });

function isMine(fault) {
  const key = keyOf(nameOf(fault));
  return fault.site.includes(site) && !done.has(key) && Math.floor(seeded(key)() * parts) === part;
}

/** A call that hangs, or that throws past its caller, has broken a promise too. Nothing can follow it in this process. */
async function guarded(fault) {
  const over = new AbortController();
  const signal = AbortSignal.any([over.signal, AbortSignal.timeout(PATIENCE_MS)]);
  const mishap = once(process, 'uncaughtException', { signal }).then(
    ([error]) => ({ broke: error, isLast: true }),
    () => ({ broke: new Error('the trial did not end'), isLast: true }),
  );
  return Promise.race([trial(fault, seed), mishap]).finally(() => over.abort());
}

async function strikeAll(stages) {
  for (const fault of allFaults(stages, kinds, seed).filter(isMine)) {
    if (isStopping) return;
    const startedAt = performance.now();
    const outcome = await guarded(fault);
    const ms = Math.round(performance.now() - startedAt);
    const report = { ...nameOf(fault), ms, struck: outcome !== undefined, broke: outcome?.broke?.stack };
    if (process.connected) await new Promise((sent) => process.send(report, sent));
    if (outcome?.isLast) return;
  }
}

const stages = [];
try {
  for (const name of scenarios) {
    if (isStopping) break;
    stages.push(new Stage(name));
    await stages.at(-1).open();
  }
  await strikeAll(stages);
} finally {
  for (const stage of stages) await stage.close();
}
process.exit();
