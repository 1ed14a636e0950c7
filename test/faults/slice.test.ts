import { expect, onTestFinished, test } from 'vitest';
import { sealsInReport } from './promises.mjs';
import { Stage } from './stage.mjs';
import { trials } from './trials.mjs';

const FAILURES = { 'store write fails': 2, 'file operation fails': 2, 'disk fills': 1 };

// Every scenario that needs no PostgreSQL, and every kind of fault but two that take Temporal's timeouts or that test/temporal has.
const SLICE = {
  reconcile: { 'input changes': 1, 'commands at once': 1, 'Temporal: server killed': 1 },
  incremental: { ...FAILURES, 'command killed': 2, 'cache deleted': 2, 'calls at once': 2, 'file size limit': 1 },
  'missing records': { 'store write fails': 2, 'command killed': 1 },
  settlement: { 'disk fills': 1 },
  normalize: { ...FAILURES, 'command paused and replaced': 1, 'Temporal: worker killed': 1 },
  'card lag': { 'file operation fails': 2 },
  'card redate': { 'store write fails': 2 },
  alerts: { ...FAILURES, 'command killed': 1 },
  prune: { ...FAILURES, 'command killed': 1 },
  accept: { ...FAILURES, 'command killed': 1 },
  match: { 'store write fails': 1 },
  note: { 'store write fails': 1 },
  undo: { 'store write fails': 1, 'commands at once': 1 },
  'run after decisions': { 'store write fails': 1 },
  close: { ...FAILURES, 'command killed': 1, 'cache deleted': 2 },
  'close with a run': { 'file operation fails': 1 },
  reopen: { 'store write fails': 1, 'calls at once': 1 },
  'prune after a close': { 'store write fails': 1, 'command killed': 1 },
  'first pull': { ...FAILURES, 'request fails': 1, 'command killed': 1 },
  'pulled day': { 'file operation fails': 2 },
  migration: { ...FAILURES, 'command killed': 1 },
};

async function openStage(name) {
  const stage = new Stage(name);
  onTestFinished(() => stage.close());
  await stage.open();
  return stage;
}

async function expectSurvives(stage, kind, count) {
  let struck = 0;
  for await (const { site, broke } of trials(stage, kind, { seed: 'slice', count })) {
    if (broke) throw new Error(`${kind}, at ${site}`, { cause: broke });
    struck++;
  }
  expect(struck, kind).toBe(count);
}

test.each(Object.entries(SLICE))('%s survives a slice of the fault campaign', async (name, kinds) => {
  const stage = await openStage(name);
  for (const [kind, count] of Object.entries(kinds)) await expectSurvives(stage, kind, count);
});

test('no alert is lost to a kill between completing a run and delivering its alert', async () => {
  const stage = await openStage('alerts');
  expect(stage.clean).toEqual(['TODAY', 'YESTERDAY']);
  const sealed = stage.moments.findIndex(({ statement }) => statement?.includes('INTO seals'));
  stage.moments = stage.moments
    .slice(sealed)
    .filter(({ statement }) => /job_days|unannounced|owed_alerts/.test(statement));
  await expectSurvives(stage, 'command killed', 4);
  await expectSurvives(stage, 'store write fails', 4);
});

test('the output and the chain agree, wherever the swap is cut short', async () => {
  const stage = await openStage('incremental');
  expect(sealsInReport(stage.folder)).toEqual([expect.stringMatching(/^[0-9a-f]{64}$/)]);
  const firstRename = stage.moments.findIndex(({ target }) => target?.endsWith('-old'));
  stage.moments = stage.moments.slice(firstRename, firstRename + 5);
  expect(stage.moments.map(({ name, statement }) => name ?? statement)).toEqual([
    'rename',
    'open',
    'sync',
    'COMMIT',
    'rename',
  ]);
  await expectSurvives(stage, 'store write fails', 1);
  await expectSurvives(stage, 'file operation fails', 4);
  await expectSurvives(stage, 'command killed', 4);
});
