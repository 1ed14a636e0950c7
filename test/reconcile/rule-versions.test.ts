import { expect, onTestFinished, test } from 'vitest';
import { RULE_CHANGES } from '../../dist/reconcile/rules/changes.js';
import { demoHome, inHome } from '../audit/homes.js';

test.each([
  ['stage', false],
  ['classify', false],
  ['settle', true],
  ['breaks', true],
])('after a change to %s, no file is parsed again, and building on the old result is %s', async (step, mayBuild) => {
  const { home, run } = await demoHome();
  const direct = { engine: 'direct' };
  await run('2026-01-30', direct);
  const before = await run('2026-01-31', direct);
  RULE_CHANGES.push({ step, release: '9.9.9', rule: 'Something else holds.' });
  onTestFinished(() => void RULE_CHANGES.pop());
  // At the same cutoff, so that a scope which had chosen the old result would be found again.
  const after = await run('2026-01-31', direct);

  await inHome(home, ({ steps }) => {
    const parsedBy = (id: string) => steps.checkpoints(id, 'parse').map((checkpoint) => checkpoint.id);
    const isLayered = (id: string) => steps.checkpoint(id, 'aggregate').facts.below.length > 0;
    expect(parsedBy(after.id)).toEqual(parsedBy(before.id));
    expect([isLayered(before.id), isLayered(after.id)]).toEqual([true, mayBuild]);
  });
});
