// The docs' commands that need other programs than daybook: curl, jq and sqlite3, and the measuring scripts.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, onTestFinished, test, vi } from 'vitest';
import { blocksOf, sandbox } from '../docs/sandbox.js';
import { daybookJson, ROOT, startDaybook } from '../support/daybook.js';
import { writeFiles } from '../support/scratch.js';
import { ordersCsv } from '../support/shop.js';
import { startTemporal } from '../support/temporal.js';
import { BUCKET, startObjectStore } from './cluster-store.js';

const ours = Object.entries(process.env).filter(([name]) => !/^(DAYBOOK|TEMPORAL)_/.test(name));

async function shell(script: string, cwd: string, settings = {}) {
  const env = { ...Object.fromEntries(ours), ...settings };
  return (await promisify(execFile)('bash', ['-ec', script], { cwd, env })).stdout;
}

test('the requests in docs/guides/library.md are answered', async () => {
  const [cwd, env] = [sandbox(), { DAYBOOK_TOKEN: 'a'.repeat(64) }];
  writeFiles(cwd, { 'orders.csv': ordersCsv('o1,USD,1250') });
  await daybookJson(['demo'], { cwd });
  const { child, output, done } = startDaybook(['serve', '--port', '0'], { cwd, env });
  onTestFinished(async () => void (child.kill() && (await done)));
  await vi.waitFor(() => expect(output.stderr).toContain('"event":"ready"'), 120_000);

  const [url] = /http:\/\/127\.0\.0\.1:\d+/.exec(output.stderr);
  const script = blocksOf('docs/guides/library.md', 'sh').join('').replaceAll('http://127.0.0.1:8480', url);
  const answers = await shell(script, cwd, env);
  expect(answers).not.toContain('"error"');
  expect(answers).toMatch(/"unpaid".*"Paid by cheque".*\{"run":"\w+"\}$/s);
});

test('the query in docs/reference/output.md runs in sqlite3', async () => {
  const cwd = sandbox();
  await daybookJson(['demo', '--out', 'january-db', '--format', 'sqlite'], { cwd });
  const script = blocksOf('docs/reference/output.md', 'sh').find((block) => block.startsWith('sqlite3'));
  expect(await shell(script, cwd)).toMatch(/^unpaid\|\d+$/m);
});

// The measuring scripts, at sizes that keep them quick.
test.each([
  ['npm run bench -- reconcile year normalize card --scale 0.001 --rounds 1', '| Card redate |'],
  ['npm run faults -- --seed 7 --scenario prune --kind killed --faults 2', '0 broke a promise'],
  ['node bench/card-accuracy.mjs --rows 20000', 'Error after'],
  ["node bench/late-or-missing.mjs 'Bank transfers, small shop'", '| Bank transfers, small shop |'],
])('%s', async (script, printed) => {
  expect(await shell(script, ROOT)).toContain(printed);
});

test('node bench/cluster.mjs', async () => {
  const temporal = await startTemporal();
  onTestFinished(() => temporal.stop());
  const store = await startObjectStore();
  onTestFinished(() => store.stop());
  const env = { ...temporal.env, ...store.env, DAYBOOK_OBJECT_STORE: `s3://${BUCKET}/bench` };
  const printed = await shell(
    'node bench/cluster.mjs --orders 2000 --partition-deliveries 2000 --workers 1',
    ROOT,
    env,
  );
  expect(printed).toMatch(/^\| \w+ \| \d+ \|.*deliveries\. The largest worker/ms);
});
