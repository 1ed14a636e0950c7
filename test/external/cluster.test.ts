import { execFileSync, spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { Client, Connection } from '@temporalio/client';
import getPort from 'get-port';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { buildManifest } from '../../dist/activities/manifest/index.js';
import { withHome } from '../../dist/runs/with-home.js';
import { daybook, daybookJson, ROOT, startDaybook, tableBytes } from '../support/daybook.js';
import { scratchFolder, writeFiles } from '../support/scratch.js';
import { startTemporal } from '../support/temporal.js';
import { historyText } from '../temporal/shop.js';
import { BUCKET, startObjectStore } from './cluster-store.js';

let temporal: Awaited<ReturnType<typeof startTemporal>>;
let store: Awaited<ReturnType<typeof startObjectStore>>;

beforeAll(async () => {
  await Promise.all([
    startTemporal().then((started) => (temporal = started)),
    startObjectStore().then((started) => (store = started)),
  ]);
});

afterAll(() => Promise.all([temporal?.stop(), store?.stop()]));

/** Each prefix makes a cluster of its own. */
const clusterEnv = (prefix) => ({
  ...temporal.env,
  ...store.env,
  DAYBOOK_ENGINE: 'temporal',
  DAYBOOK_OBJECT_STORE: `s3://${BUCKET}/${prefix}`,
});

async function startWorker(env) {
  const cwd = scratchFolder();
  const worker = startDaybook(['worker'], { cwd, env });
  onTestFinished(async () => {
    worker.child.kill('SIGKILL');
    await worker.done;
  });
  await vi.waitFor(() => expect(worker.output.stderr).toContain('Worker ready'), { timeout: 120_000 });
  const logged = (verb) =>
    [...worker.output.stderr.matchAll(new RegExp(`^${verb} (.*?) of run`, 'gm'))].map(([, order]) => order);
  return { ...worker, cwd, logged };
}

function generate(script, cwd, args) {
  const path = join(ROOT, `bench/workloads/${script}.mjs`);
  return execFileSync(process.execPath, [path, ...args], { cwd, encoding: 'utf8' }).trim();
}

/** Runs a job on the cluster and on one machine, and expects the same bytes. */
async function expectSingleMachineBytes(job, { cwd, env }) {
  const { run } = await daybookJson([...job, '--out', 'together'], { cwd, env });
  await daybookJson([...job, '--out', 'alone', '--home', 'alone-home'], { cwd });
  const alone = tableBytes(join(cwd, 'alone'));
  expect(Object.keys(alone)).not.toEqual([]);
  expect(tableBytes(join(cwd, 'together'))).toEqual(alone);
  return daybookJson(['show', run], { cwd });
}

const reconcileJob = (cutoff) => [
  'reconcile',
  ...['orders', 'captures', 'refunds'].flatMap((feed) => [`--${feed}`, feed]),
  '--cutoff',
  cutoff,
];

test('three workers with separate folders, one killed mid-run, give the bytes of a single machine', async () => {
  const cwd = scratchFolder();
  const cutoff = generate('generate', cwd, ['.', '--orders', '20000', '--days', '70']);
  const env = { ...clusterEnv('three'), DAYBOOK_PARTITION_DELIVERIES: '6000' };
  const workers = await Promise.all([1, 2, 3].map(() => startWorker(env)));

  let victim: (typeof workers)[number] | undefined;
  for (const worker of workers) {
    worker.child.stderr.on('data', () => {
      if (victim || !worker.output.stderr.includes('Started partition')) return;
      victim = worker;
      worker.child.kill('SIGKILL');
    });
  }
  const { id, steps } = await expectSingleMachineBytes(reconcileJob(cutoff), { cwd, env });

  // The kill cost the victim's unfinished orders, and nothing that had been stored.
  const started = workers.flatMap((worker) => worker.logged('Started'));
  const repeated = started.filter((order, index) => started.indexOf(order) !== index);
  expect(repeated).not.toEqual([]);
  expect(victim.logged('Started')).toEqual(expect.arrayContaining(repeated));
  expect(repeated.filter((order) => !order.startsWith('partition'))).toEqual([]);
  for (const worker of workers) expect(worker.logged('Finished')).not.toEqual([]);
  expect(steps.filter((step) => step.name === 'partition').length).toBeGreaterThan(3);

  const shuffled = await withHome({ home: join(cwd, '.daybook') }, async ({ steps: log }) =>
    ['deal', 'regroup'].flatMap((step) => log.checkpoints(id, step)),
  );
  expect(shuffled.length).toBeGreaterThan(6);
  expect(shuffled.flatMap(({ tables }) => Object.keys(tables))).toEqual([]);

  expect(await store.keys('three/')).toEqual([]);
  expect((await daybook(['verify'], { cwd })).status).toBe(0);
  const survivor = workers.find((worker) => worker !== victim);
  survivor.child.kill('SIGTERM');
  expect((await survivor.done).status).toBe(0);
  expect(readdirSync(join(survivor.cwd, '.daybook/work'))).toEqual([]);
});

test('a split run that was stopped shuffles its rows again, since they went with it', async () => {
  const cwd = scratchFolder();
  const job = reconcileJob(generate('generate', cwd, ['.', '--orders', '500', '--days', '2']));
  const env = { ...clusterEnv('again'), DAYBOOK_PARTITION_DELIVERIES: '700' };
  const worker = await startWorker(env);
  const command = startDaybook(job, { cwd, env });
  worker.child.stderr.on(
    'data',
    () => worker.output.stderr.includes('Started regroup') && command.child.kill('SIGTERM'),
  );
  expect((await command.done).status).not.toBe(0);

  const { steps } = await expectSingleMachineBytes(job, { cwd, env });
  expect(steps.filter(({ name }) => name === 'partition')).toHaveLength(2);
  expect(worker.logged('Finished').filter((order) => order.startsWith('deal'))).toHaveLength(2);
});

test('an input in the object store is copied there, and is sent only if it has been replaced since', async () => {
  const header = 'order_id,currency,amount_minor,posted_at,received_at';
  const order = (id) => `${header}\n${id},USD,100,2026-01-01T00:00:00Z,2026-01-01T00:00:00Z\n`;
  await store.put({ 'inbox/a #1+é.csv': order('a'), 'inbox/b.csv': order('b') });
  const hashOf = (id) => createHash('sha256').update(order(id)).digest('hex');
  const sent = [];
  const watched = await store.watched(
    () => {},
    async (key, { copiedFrom }) => {
      if (copiedFrom?.endsWith('b.csv')) await store.put({ 'inbox/b.csv': order('replaced') });
      if (!copiedFrom) sent.push(key.split('/').at(-1));
    },
  );
  const env = clusterEnv('copied');
  await startWorker(env);
  const cwd = scratchFolder();
  const job = ['reconcile', '--orders', `s3://${BUCKET}/inbox`, '--cutoff', '2026-02-01', '--out', 'out'];
  await daybookJson(job, { cwd, env: { ...env, ...watched } });

  expect(tableBytes(join(cwd, 'out'))['orders.csv']).toMatch(/^a,USD.*\nb,USD/m);
  expect(sent).toContain(hashOf('b'));
  expect(sent).not.toContain(hashOf('a'));
});

test('a daily run sends only its new files', async () => {
  const cwd = scratchFolder();
  const job = reconcileJob(generate('generate', cwd, ['.', '--orders', '500', '--days', '5']));
  const env = clusterEnv('daily');
  const worker = await startWorker(env);
  await daybookJson(job, { cwd, env });

  const late =
    'refund_id,capture_id,currency,amount_minor,posted_at,received_at\nr,c,USD,1,2026-01-02T00:00:00Z,2026-01-02T00:00:00Z\n';
  writeFiles(cwd, { 'refunds/late.csv': late });
  const { steps } = await expectSingleMachineBytes(job, { cwd, env });
  expect(steps.filter((step) => step.name === 'parse' && !step.reused)).toMatchObject([
    { item: 'refunds/late.csv', attempts: 1 },
  ]);
  expect(worker.logged('Finished')).toEqual(['parse 0 and 14 more', 'parse 15']);
});

test('normalize and the card jobs parse on the workers too, and a bad file is named as on one machine', async () => {
  const env = clusterEnv('jobs');
  const worker = await startWorker(env);
  const cwd = scratchFolder({ 'bad.csv': 'order_id,colour\n1,red\n' });
  generate('generate-events', cwd, ['events.jsonl', '--records', '40000']);
  generate('generate-card', cwd, ['card.csv', '--rows', '2000']);

  await expectSingleMachineBytes(['normalize', '--input', 'events.jsonl'], { cwd, env });
  await expectSingleMachineBytes(['card', 'lag', '--input', 'card.csv', '--dataset', 'skywalker'], { cwd, env });
  expect(worker.logged('Finished')).toEqual([expect.stringMatching(/^parse 0 and \d more$/), 'parse 0']);

  const bad = ['reconcile', '--orders', 'bad.csv', '--cutoff', '2026-02-01'];
  const errorOf = ({ status, stderr }) => ({ status, message: stderr.slice(stderr.indexOf('error:')) });
  const alone = errorOf(await daybook(bad, { cwd }));
  expect(alone).toMatchObject({ status: 2, message: expect.stringContaining('bad.csv') });
  expect(errorOf(await daybook(bad, { cwd, env }))).toEqual(alone);
  expect(await store.keys('jobs/')).toEqual([]);

  const { id } = await daybookJson(['show', 'latest'], { cwd });
  const connection = await Connection.connect({ address: temporal.env.TEMPORAL_ADDRESS });
  onTestFinished(() => connection.close());
  expect(await historyText(new Client({ connection }), id)).not.toMatch(/bad\.csv|colour/);
});

test('an object that is altered in transit is never used, and the next run sends it afresh', async () => {
  const cwd = scratchFolder();
  const job = reconcileJob(generate('generate', cwd, ['.', '--orders', '100', '--days', '2']));
  const original = readFileSync(join(cwd, 'orders/2026-01-01.csv'), 'utf8');
  const sha256 = createHash('sha256').update(original).digest('hex');
  let isAltering = true;
  const alter = (key) => isAltering && key.endsWith(sha256) && store.put({ [key]: original.replace('USD', 'EUR') });
  const env = clusterEnv('altered');
  await startWorker({ ...env, ...(await store.watched(alter)) });

  const { status, stderr } = await daybook(job, { cwd, env });
  expect(stderr).toContain('does not match its hash');
  expect(status).toBe(1);
  isAltering = false;
  await expectSingleMachineBytes(job, { cwd, env });
});

test("what a killed command leaves in the store goes with the home's next run", async () => {
  const cwd = scratchFolder();
  const job = reconcileJob(generate('generate', cwd, ['.', '--orders', '100', '--days', '2']));
  const env = clusterEnv('killed');
  let command: ReturnType<typeof startDaybook>;
  await startWorker({ ...env, ...(await store.watched(() => command.child.kill('SIGKILL'))) });
  command = startDaybook(job, { cwd, env });
  expect((await command.done).signal).toBe('SIGKILL');
  const [left] = await store.keys('killed/');
  await store.beginUpload(`${left}-large`);
  expect(await store.unfinishedUploads('killed/')).toHaveLength(1);

  await expectSingleMachineBytes(job, { cwd, env });
  expect(await store.keys('killed/')).toEqual([]);
  expect(await store.unfinishedUploads('killed/')).toEqual([]);
});

test('the receipt for an order that has been placed again is refused', async () => {
  for (const [name, value] of Object.entries(clusterEnv('stale'))) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
  const { placeOrder, takeReceipt } = await import('../../dist/cluster/home-side.js');
  const { Workshop } = await import('../../dist/cluster/worker-side.js');
  const cwd = scratchFolder({ 'events.jsonl': '{}\n' });
  const { signal } = new AbortController();

  await withHome({ home: join(cwd, 'home') }, async (home) => {
    const inputs = [{ role: 'input', path: 'events.jsonl' }];
    const id = home.runs.start({ job: 'normalize', cwd, inputs, settings: {}, full: false }, 'direct');
    const context = { home, run: home.runs.get(id), signal };
    await buildManifest(context);
    const workshop = await Workshop.open(home, () => {});
    const call = { activity: 'parsePieces', input: [{ from: 0, to: 1 }] };
    const receipt = async () => workshop.fill((await placeOrder(context, 'run', call)).order, signal);
    const [stale, fresh] = [await receipt(), await receipt()];
    await workshop.close();

    await expect(takeReceipt(context, stale)).rejects.toThrow(/cancelled|another attempt/);
    expect(home.checkpoints.ids()).toEqual([]);
    await takeReceipt(context, fresh);
    await takeReceipt(context, fresh);
    expect(home.checkpoints.ids()).toHaveLength(1);
  });
});

test('a file of several upload parts comes back whole', async () => {
  for (const [name, value] of Object.entries(store.env)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
  const { ObjectFolder } = await import('../../dist/cluster/blobs.js');
  const folder = new ObjectFolder(`s3://${BUCKET}/large`, new AbortController().signal);
  const bytes = Buffer.alloc(40 * 1024 ** 2, 'seven. ');
  const sha256 = createHash('sha256').update(bytes).digest('hex');

  await folder.write(sha256, Readable.from([bytes]));
  expect((await buffer(await folder.read(sha256))).equals(bytes)).toBe(true);
  expect(await store.unfinishedUploads('large/')).toEqual([]);
});

/** A server that forgets a silent worker in seconds, where the default takes five minutes. */
async function startForgetfulTemporal() {
  const port = await getPort({ host: '127.0.0.1' });
  const settings = [
    'frontend.enableServerVersionCheck=false',
    'matching.PollerHistoryTTL="12s"',
    'matching.longPollExpirationInterval="3s"',
  ].flatMap((setting) => ['--dynamic-config-value', setting]);
  const args = `server start-dev --headless --ip 127.0.0.1 --port ${port} --disable-config-file --disable-config-env`;
  const server = spawn('temporal', [...args.split(' '), ...settings], { stdio: ['ignore', 'pipe', 'ignore'] });
  onTestFinished(() => void server.kill('SIGKILL'));
  await once(server.stdout, 'data');
  return { TEMPORAL_ADDRESS: `127.0.0.1:${port}` };
}

test('when the last worker goes mid-run, the command finishes by itself', async () => {
  const cwd = scratchFolder();
  const job = reconcileJob(generate('generate', cwd, ['.', '--orders', '2000', '--days', '2']));
  const env = { ...clusterEnv('deserted'), ...(await startForgetfulTemporal()), DAYBOOK_PARTITION_DELIVERIES: '1000' };
  const worker = await startWorker(env);
  worker.child.stderr.on('data', () => {
    if (!worker.child.killed && worker.output.stderr.includes('Started regroup')) worker.child.kill('SIGKILL');
  });
  const { steps } = await expectSingleMachineBytes(job, { cwd, env });
  expect(steps.map((step) => step.name)).toEqual(expect.arrayContaining(['deal', 'classify']));
  expect(await store.keys('deserted/')).toEqual([]);
});

test('with no worker about, a command says so and does the work itself', async () => {
  const { status, stderr } = await daybook(['demo'], { cwd: scratchFolder(), env: clusterEnv('nobody') });
  expect(stderr).toContain('this machine carries on by itself');
  expect(status).toBe(0);
});

test('a command does not wait for a worker that Temporal still remembers', async () => {
  const env = clusterEnv('stopped');
  const worker = await startWorker(env);
  await daybookJson(['demo'], { cwd: scratchFolder(), env });
  worker.child.kill('SIGTERM');
  await worker.done;
  const { status, stderr } = await daybook(['demo'], { cwd: scratchFolder(), env });
  expect([status, stderr]).toEqual([0, expect.stringContaining('this machine carries on by itself')]);
});

test('doctor tries the object store', async () => {
  const findingWith = async (env) => {
    const { stdout } = await daybook(['doctor', '--json'], {
      cwd: scratchFolder(),
      env: { ...clusterEnv('x'), ...env },
    });
    return JSON.parse(stdout).findings.at(-1);
  };
  expect(await findingWith({})).toMatchObject({ check: 'object store', status: 'ok' });
  expect(await findingWith({ AWS_SECRET_ACCESS_KEY: 'wrong' })).toMatchObject({ status: 'problem' });
});

test.each([
  [{ AWS_ACCESS_KEY_ID: '' }, 'there are no credentials'],
  [{ AWS_SECRET_ACCESS_KEY: 'wrong' }, 'the object store cannot be used'],
  [{ TEMPORAL_ADDRESS: '' }, 'cannot reach the embedded Temporal server'],
  [{ DAYBOOK_OBJECT_STORE: '/a/folder' }, 'not an s3:// address'],
])('a worker with %o refuses to start', async (wrong, problem) => {
  const { status, stderr } = await daybook(['worker'], { cwd: scratchFolder(), env: { ...clusterEnv('x'), ...wrong } });
  expect(stderr).toContain(problem);
  expect(status).toBe(2);
});
