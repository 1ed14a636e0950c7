// Measures each step of a split reconciliation: the workers' CPU time, and the bytes that they move.
// Usage: node bench/cluster.mjs [--orders 1000000] [--partition-deliveries 500000] [--workers 3]
// It needs Linux, and the settings of docs/guides/cluster.md with a DAYBOOK_OBJECT_STORE that no other worker serves.
import assert from 'node:assert/strict';
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { parseArgs, promisify } from 'node:util';
import { tableHashes } from './compare.mjs';
import { argsOf } from './interfaces.mjs';
import { bytesIn, daybook, generate, MAIN, remove } from './processes.mjs';
import { printRow } from './report.mjs';
import { reconciliationOf } from './workloads/index.mjs';

const { values } = parseArgs({
  options: {
    orders: { type: 'string', default: '1000000' },
    'partition-deliveries': { type: 'string', default: '500000' },
    workers: { type: 'string', default: '3' },
  },
});
assert(process.env.DAYBOOK_OBJECT_STORE, 'Set DAYBOOK_OBJECT_STORE, as docs/guides/cluster.md describes.');
process.env.DAYBOOK_PARTITION_DELIVERIES = values['partition-deliveries'];

const TICKS_PER_SECOND = 100;
const FINISHED = /^Finished (\w+) .* (\d+) bytes in, (\d+) bytes out\.$/;

/** The CPU time of a process itself, and of the children that it has waited for. */
function cpuSeconds(pid) {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ');
  const [user, system, childUser, childSystem] = fields.slice(11, 15).map((ticks) => ticks / TICKS_PER_SECOND);
  return { own: user + system, children: childUser + childSystem };
}

const peakMegabytes = (pid) => (/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1] * 1024) / 1e6;

/** One step ends before the next begins, so the CPU time up to an order's end belongs to that order's step. */
async function startWorker(home, steps) {
  const child = spawn(process.execPath, [MAIN, 'worker', '--home', home], { stdio: ['ignore', 'inherit', 'pipe'] });
  const lines = createInterface(child.stderr);
  const [first] = await once(lines, 'line');
  assert.match(first, /^Worker ready/);
  let counted = cpuSeconds(child.pid).own;
  lines.on('line', (line) => {
    const [, name, read, written] = FINISHED.exec(line) ?? [];
    if (!name) return;
    const { own } = cpuSeconds(child.pid);
    steps.set(name, [...(steps.get(name) ?? []), { cpu: own - counted, read: read / 1e6, written: written / 1e6 }]);
    counted = own;
  });
  return child;
}

async function cpuOf(work) {
  const before = cpuSeconds(process.pid).children;
  const result = await work();
  return { result, cpu: cpuSeconds(process.pid).children - before };
}

const folder = mkdtempSync(join(tmpdir(), 'daybook-bench-'));
const within = (name) => join(folder, name);
const steps = new Map();
const workers = [];
try {
  const cutoff = generate('generate', within('input'), { orders: values.orders });
  const job = argsOf(reconciliationOf(within('input'), cutoff));
  const args = (name, engine) => [...job, '--home', within(name), '--engine', engine];
  for (let index = 0; index < Number(values.workers); index++) {
    workers.push(await startWorker(within(`worker-${index}`), steps));
  }
  const shared = await cpuOf(() => promisify(execFile)(process.execPath, [MAIN, ...args('shared', 'temporal')]));
  const alone = await cpuOf(() => daybook(...args('alone', 'direct')));
  const tablesOf = (name) => {
    daybook('export', 'latest', '--home', within(name), '--out', within(`${name}-out`), '--format', 'parquet');
    return tableHashes(within(`${name}-out`));
  };
  assert.deepEqual(tablesOf('shared'), tablesOf('alone'));

  printRow(['Step', 'Orders', 'CPU seconds', 'MB in', 'MB out']);
  printRow(['---', '---', '---', '---', '---']);
  for (const [name, orders] of steps) {
    const total = (measure) => orders.reduce((sum, order) => sum + order[measure], 0).toFixed(1);
    printRow([name, orders.length, total('cpu'), total('read'), total('written')]);
  }
  const report = JSON.parse(daybook('show', 'latest', '--home', within('shared'), '--json').stdout);
  const deliveries = report.steps.filter(({ name }) => name === 'parse').reduce((sum, { rows }) => sum + rows, 0);
  const stored = (name) => Math.round(bytesIn(within(`${name}/daybook.sqlite`)) / 1e6);
  const peak = Math.round(Math.max(...workers.map(({ pid }) => peakMegabytes(pid))));
  console.log(`\n${deliveries} deliveries. The largest worker peaked at ${peak} MB.`);
  console.log(`The home: ${shared.cpu.toFixed(1)} CPU seconds, and a store of ${stored('shared')} MB.`);
  console.log(`One machine: ${alone.cpu.toFixed(1)} CPU seconds, and a store of ${stored('alone')} MB.`);
  console.log(`With results left in the store, the home's share is ${(shared.cpu / alone.cpu).toFixed(2)}.`);
} finally {
  for (const worker of workers) worker.kill();
  await Promise.all(workers.map((worker) => worker.exitCode ?? once(worker, 'exit')));
  remove(folder);
}
