// The kinds of fault that need Temporal's embedded server, and a worker.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { assertSucceeded, isMidRun, wasStruck } from './kinds.mjs';
import { until } from './stage.mjs';

const engine = 'temporal';

const noProcessIsLeft = ({ home }) =>
  until('no process is left', () => !execFileSync('ps', ['-Aww', '-o', 'args='], { encoding: 'utf8' }).includes(home));

async function startWorker(stage, fault) {
  const worker = stage.start({ args: ['worker'], engine, fault });
  await until('the worker is ready', () => worker.stderr.includes('Worker ready') || worker.hasEnded);
  assert.ok(!worker.hasEnded, worker.stderr);
  return worker;
}

async function stopWorker(worker) {
  worker.child.kill('SIGTERM');
  await worker.done;
}

const inCommand = (action) => async (stage, moment) => {
  const command = stage.start({ engine, fault: { action, moment } });
  const outcome = await command.done;
  await noProcessIsLeft(stage);
  if (!wasStruck(command)) return undefined;
  return action === 'kill' ? outcome : assertSucceeded(outcome);
};

async function killWorker(stage, moment) {
  const worker = await startWorker(stage, { action: 'kill', moment });
  const outcome = assertSucceeded(await stage.start({ engine }).done);
  await stopWorker(worker);
  await noProcessIsLeft(stage);
  return wasStruck(worker) ? outcome : undefined;
}

/** Its replacement is another worker or, if there is none, the command itself. */
async function pauseWorker(stage, moment, random) {
  const sleeper = await startWorker(stage, { action: 'pause', moment });
  const command = stage.start({ engine });
  await until('the worker is paused', () => wasStruck(sleeper) || command.hasEnded);
  const replacements = random() < 0.5 ? [await startWorker(stage)] : [];
  const outcome = assertSucceeded(await command.done);
  sleeper.child.kill('SIGCONT');
  // A worker that is told to stop first lets its steps end, so the stale one has its chance.
  await Promise.all([sleeper, ...replacements].map(stopWorker));
  await noProcessIsLeft(stage);
  return wasStruck(sleeper) ? outcome : undefined;
}

export const TEMPORAL_KINDS = {
  'Temporal: command killed': { each: 1, strike: inCommand('kill'), suits: isMidRun },
  'Temporal: worker killed': { each: 1, strike: killWorker, suits: isMidRun },
  'Temporal: server killed': { each: 1, strike: inCommand('killServer'), suits: isMidRun },
  'Temporal: worker paused and replaced': { each: 1, strike: pauseWorker, suits: isMidRun },
};
