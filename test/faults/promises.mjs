// What must hold after any fault.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, readlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { listRuns, retryRun, verify } from '../../dist/index.js';
import { homeExists } from '../../dist/store/home.js';

const namesIn = (folder) => (existsSync(folder) ? readdirSync(folder) : []);

/** `outcome` is how the command that met the fault ended. */
export async function assertRecovers(stage, outcome, random) {
  const { home, scenario } = stage;
  assertNothingOpen(stage);
  if (scenario.published) assertWholeOrAbsent(stage, outcome);
  ageLocks(home);

  if (scenario.carryOn) {
    await assertVerifies(stage);
    await scenario.carryOn(stage.folder);
  } else if (!outcome.succeeded) {
    const [latest] = await assertVerifies(stage);
    if (scenario.isJob) {
      const hasCompleted = latest?.status === 'completed' && latest.id !== stage.earlierRun;
      assert.deepEqual(
        stage.result(),
        hasCompleted ? stage.clean : stage.before,
        "the output is the last completed run's",
      );
    }
    const isRetried = scenario.isJob && latest?.status === 'failed' && random() < 0.5;
    if (isRetried) await retryRun(latest.id, { home, engine: 'direct' });
    else await stage.perform();
  }
  assert.deepEqual(stage.result(), stage.clean, "the result is a clean run's");
  await assertVerifies(stage);
  assert.deepEqual(namesIn(join(home, 'work')), [], 'no scratch file or lock is left');
  const drafts = namesIn(stage.folder).filter((name) => name.startsWith('.'));
  assert.deepEqual(drafts, [], 'no draft is left');
}

/** Before anything has tidied up, a reader finds the old tables, the new ones or, in the midst of a swap, none. */
function assertWholeOrAbsent(stage, { succeeded, signal, error }) {
  const found = stage.published();
  const allowed = succeeded ? [stage.publishedClean] : [stage.publishedBefore, stage.publishedClean, undefined];
  assert.ok(
    allowed.some((tables) => isDeepStrictEqual(found, tables)),
    `the output is whole or as it was, after ${signal ?? error}`,
  );
  if (!found) return;
  const out = join(stage.folder, 'out');
  const receipt = namesIn(out)
    .filter((name) => name !== '.daybook.sha256')
    .map((name) => `${sha256Of(join(out, name))}  ${name}\n`);
  assert.equal(readFileSync(join(out, '.daybook.sha256'), 'utf8'), receipt.join(''), 'the receipt is true');
}

const sha256Of = (path) => createHash('sha256').update(readFileSync(path)).digest('hex');

export function sealsInReport(folder) {
  const report = join(folder, 'out/report.html');
  return existsSync(report) ? [/Seal<\/dt><dd>([^<]*)/.exec(readFileSync(report, 'utf8'))?.[1] ?? []].flat() : [];
}

async function assertVerifies({ folder, home }) {
  const seals = sealsInReport(folder);
  if (!homeExists(home)) return [];
  assert.deepEqual((await verify({ home, seals })).damage, [], "the store verifies, and has the report's seal");
  const runs = await listRuns({ home });
  assert.ok(!runs.some((run) => run.status === 'running'), 'no run shows as running');
  return runs;
}

/** A lock that was made and never held gets ten seconds of grace, which the campaign cannot wait for. */
function ageLocks(home) {
  for (const name of namesIn(join(home, 'work'))) utimesSync(join(home, 'work', name), 0, 0);
}

/** A lock is an open file, so this finds those too. Only Linux lists them. */
function assertNothingOpen({ folder }) {
  const targetOf = (descriptor) => {
    try {
      return readlinkSync(`/proc/self/fd/${descriptor}`);
    } catch {
      return 'the listing itself, now closed';
    }
  };
  const open = namesIn('/proc/self/fd').map(targetOf);
  assert.deepEqual(
    open.filter((path) => path.startsWith(folder)),
    [],
    'no file is left open',
  );
}
