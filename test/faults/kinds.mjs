// Each kind of fault. `strike` brings it on at a moment, and gives the command's outcome, or nothing if it missed.
import assert from 'node:assert/strict';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DaybookError, InputError, listRuns, prune, verify } from '../../dist/index.js';
import { withHome } from '../../dist/runs/with-home.js';
import { isLocked } from '../../dist/store/locks.js';
import { runDirect } from '../../dist/worker/direct.js';
import { at, errorOf } from './operations.mjs';
import { until } from './stage.mjs';

export const wasStruck = (command) => command.stderr.includes('struck\n');

/** Between a run's first step and the end of its draft, and not inside a transaction or a pull, which hold locks. */
export function isMidRun(moment, { moments, scenario }) {
  if (!scenario.isJob) return false;
  const first = Math.max(
    moments.findIndex(({ statement }) => statement?.includes('INTO run_steps')),
    moments.findLastIndex(({ path }) => path.includes('/home/pulls/')),
  );
  const last = moments.findIndex(({ name, path }) => name === 'writeFile' && path.endsWith('.daybook.sha256'));
  const place = moments.indexOf(moment);
  return moment.isAsync && first < place && place <= last;
}

async function runWith(stage, moment, strike) {
  let struck = false;
  const outcome = await stage.run(
    at(moment, (operation) => {
      struck = true;
      return strike(operation);
    }),
  );
  return struck ? outcome : undefined;
}

async function failOnce(stage, moment) {
  const outcome = await runWith(stage, moment, (operation) => {
    throw errorOf(operation, 'broken');
  });
  if (outcome?.error) {
    assert.ok(outcome.error instanceof DaybookError, `the failure is explained: ${outcome.error.stack}`);
    assert.ok(!(outcome.error instanceof InputError), `the input is not blamed: ${outcome.error.message}`);
  }
  return outcome;
}

async function fillDisk(stage, moment) {
  let isFull = false;
  const fill = at(moment, () => {
    isFull = true;
  });
  const outcome = await stage.run((operation) => {
    fill(operation);
    if (isFull && operation.takesSpace) throw errorOf(operation, 'full');
  });
  if (outcome.error) assert.equal(outcome.error.code, 'disk_full', outcome.error.stack);
  return isFull ? outcome : undefined;
}

/** The system itself refuses the writes, so this reaches those that SQLite and DuckDB make natively. */
async function limitFileSize(stage, _moment, random) {
  const outcome = await stage.start({ fileBlocks: Math.ceil(2 ** (6 + 7 * random())) }).done;
  if (outcome.succeeded) return undefined;
  assert.equal(outcome.status, 1, outcome.stderr);
  assert.match(outcome.stderr, /disk is full/);
  return outcome;
}

async function kill(stage, moment) {
  const command = stage.start({ fault: { action: 'kill', moment } });
  const outcome = await command.done;
  return wasStruck(command) ? outcome : undefined;
}

/** The command is stopped in a step, another process completes the same run, and the command wakes. */
async function pause(stage, moment) {
  const { home } = stage;
  const command = stage.start({ fault: { action: 'pause', moment } });
  await until('the command is paused', () => wasStruck(command) || command.hasEnded);
  if (!wasStruck(command) || isLocked(join(home, 'locks/publish'))) return undefined;

  const [{ id }] = await listRuns({ home });
  await withHome({ home }, (opened) => runDirect({ home: opened, run: id, signal: new AbortController().signal }));
  command.child.kill('SIGCONT');
  return assertSucceeded(await command.done);
}

/** The copy gets half of the file, or more than all of it, and then the writer finishes. */
async function changeInput(stage, moment, random) {
  const outcome = await runWith(stage, moment, ({ path }) => {
    const whole = readFileSync(path);
    writeFileSync(path, Buffer.concat([whole, whole]).subarray(0, Math.floor(2 * whole.length * random())));
    return () => writeFileSync(path, whole);
  });
  return outcome && assertSucceeded(outcome);
}

async function deleteCache(stage, moment) {
  const cache = join(stage.home, 'cache');
  const outcome = await runWith(stage, moment, () => rmSync(cache, { recursive: true, force: true, maxRetries: 3 }));
  // Only a job's steps are tried again by themselves.
  const mayEnd = !stage.scenario.isJob && outcome?.error?.code === 'cache_deleted';
  return mayEnd ? outcome : outcome && assertSucceeded(outcome);
}

/** Another call starts at the moment: the same work, a verification, or a prune that keeps every run. */
async function rival(stage, moment, random) {
  const { home } = stage;
  const rivals = [
    () => stage.perform(),
    async () => assert.deepEqual((await verify({ home })).damage, []),
    () => prune({ home, keepLast: 10 }),
  ];
  let second;
  const outcome = await runWith(stage, moment, () => {
    second = Promise.allSettled([Promise.resolve().then(rivals[Math.floor(random() * rivals.length)])]);
  });
  if (!outcome) return undefined;
  assert.ifError((await second)[0].reason);
  return assertSucceeded(outcome);
}

async function crowd(stage) {
  const outcomes = await Promise.all([stage.start(), stage.start(), stage.start()].map(({ done }) => done));
  return outcomes.map(assertSucceeded)[0];
}

export function assertSucceeded(outcome) {
  assert.ok(outcome.succeeded, `the command succeeds: ${outcome.error?.stack ?? outcome.stderr}`);
  return outcome;
}

const isAfter = (pattern) => (moment, stage) =>
  stage.moments.slice(0, stage.moments.indexOf(moment)).some(({ statement }) => pattern.test(statement));

const isIn =
  (...layers) =>
  ({ layer }) =>
    layers.includes(layer);

/**
 * A full campaign tries this `share` of the places in the code whose moments `suit`. A kind that takes seconds, or that takes no notice of
 * the moment, strikes `each` scenario so many times.
 */
export const KINDS = {
  'store write fails': { share: 1, strike: failOnce, suits: isIn('store') },
  'file operation fails': { share: 1, strike: failOnce, suits: isIn('file', 'table') },
  'request fails': { share: 1, strike: failOnce, suits: isIn('network') },
  'disk fills': { share: 0.5, strike: fillDisk, suits: ({ takesSpace }) => takesSpace },
  'file size limit': { each: 2, strike: limitFileSize },
  'command killed': { share: 0.2, strike: kill, suits: ({ name }) => !/^(stat|lstat|open|read)/.test(name) },
  'command paused and replaced': { each: 2, strike: pause, suits: isMidRun },
  'input changes': {
    share: 1,
    strike: changeInput,
    suits: ({ name, path }, { home }) => name === 'copyFile' && !path.startsWith(home),
  },
  'cache deleted': { share: 0.05, strike: deleteCache, suits: isAfter(/(INTO|FROM) parts/) },
  'calls at once': { share: 0.05, strike: rival, suits: isAfter(/COMMIT|CREATE/) },
  'commands at once': { each: 1, strike: crowd },
};
