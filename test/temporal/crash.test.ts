import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { cleanOutput, closedWorkflows, expectDone, JOB, sharedServer, shop } from './shop.js';

const STEPS = ['manifest', 'parse', 'scope', 'stage', 'classify', 'aggregate', 'breaks', 'publish'];

const server = sharedServer();

async function killedIn(step) {
  const books = shop(server.env);
  expect(await books.run(JOB, { trouble: `kill ${step}` })).toMatchObject({ signal: 'SIGKILL' });
  const killed = await books.latest();
  expect(killed.status).toBe('failed');
  return { books, killed };
}

/** Which of the steps that can be reused were computed. */
function computed({ steps }) {
  const names = new Set(steps.filter((step) => !step.reused).map((step) => step.name));
  return [...names].filter(isReusable);
}

const isReusable = (name) => name !== 'manifest' && name !== 'publish';
const from = (step) => STEPS.slice(STEPS.indexOf(step)).filter(isReusable);

describe.each(STEPS)('after SIGKILL in %s', (step) => {
  test("the same command writes a clean run's bytes and redoes only what had not finished", async () => {
    const { books } = await killedIn(step);
    expectDone(await books.run(JOB));

    const resumed = await books.latest();
    expect([...new Set(resumed.steps.map(({ name }) => name))]).toEqual(STEPS);
    expect(computed(resumed)).toEqual(from(step));
    expect(books.output()).toEqual(await cleanOutput());
  });

  test('so does retry, without the inputs once the manifest has them', async () => {
    const { books, killed } = await killedIn(step);
    if (step !== 'manifest') rmSync(join(books.cwd, 'in'), { recursive: true });
    expectDone(await books.run(['retry', killed.id]));

    expect(computed(await books.latest())).toEqual(from(step));
    expect(books.output()).toEqual(await cleanOutput());
    const workflows = await closedWorkflows(server.client, killed.id, 2);
    expect(workflows.map(({ status }) => status.name)).toEqual(['TERMINATED', 'COMPLETED']);
  });
});
