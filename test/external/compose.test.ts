import { execFile, execFileSync } from 'node:child_process';
import { devNull } from 'node:os';
import { promisify } from 'node:util';
import getPort from 'get-port';
import { expect, onTestFinished, test, vi } from 'vitest';
import { daybook, daybookJson, ROOT, startDaybook } from '../support/daybook.js';
import { scratchFolder } from '../support/scratch.js';
import { startTemporal } from '../support/temporal.js';
import { KEY, PATIENCE, startSeaweed } from './cluster-store.js';

const SECRETS = {
  POSTGRES_PASSWORD: 'for-this-test',
  OBJECT_STORE_SECRET: KEY.AWS_SECRET_ACCESS_KEY,
  DAYBOOK_TOKEN: 'a-long-token-that-is-only-for-this-test',
};

function services(settings = SECRETS) {
  const args = ['--env-file', devNull, 'config', '--format', 'json'];
  const env = { PATH: process.env.PATH, HOME: process.env.HOME, ...settings };
  const text = execFileSync('docker-compose', args, { cwd: ROOT, env, encoding: 'utf8', stdio: 'pipe' });
  return JSON.parse(text).services;
}

test.each(Object.keys(SECRETS))('%s has no default', (secret) => {
  expect(() => services({ ...SECRETS, [secret]: undefined })).toThrow(secret);
});

test('every published port is on loopback', () => {
  const ports = Object.values(services()).flatMap((service) => service.ports ?? []);
  expect(new Set(ports.map((port) => port.host_ip))).toEqual(new Set(['127.0.0.1']));
});

test('every lasting service has a health check', () => {
  const lasting = Object.values(services()).filter((service) => service.restart === 'unless-stopped');
  expect(lasting).not.toEqual([]);
  expect(lasting.filter((service) => !service.healthcheck)).toEqual([]);
});

test('there can be any number of workers, and they share no disk', () => {
  const { worker } = services({ ...SECRETS, DAYBOOK_WORKERS: '7' });
  expect(worker.deploy.replicas).toBe(7);
  expect(worker.ports).toBeUndefined();
  expect(worker.volumes.map((volume) => volume.source)).toEqual([undefined]);
});

test("the file's commands, run as plain processes on loopback, pass their health checks and share a job", async () => {
  const { objects, bucket, namespace, serve, worker } = services();
  // Temporal's development server stands in for the one on Postgres.
  const temporal = await startTemporal();
  onTestFinished(() => temporal.stop());
  const seaweed = await startSeaweed(objects.command);
  onTestFinished(() => seaweed.stop());

  const addresses = {
    '0.0.0.0': '127.0.0.1',
    'http://127.0.0.1:8333': seaweed.env.AWS_ENDPOINT_URL,
    '127.0.0.1:9333': seaweed.master,
    8480: String(await getPort({ host: '127.0.0.1' })),
  };
  const known = new RegExp(Object.keys(addresses).join('|'), 'g');
  const local = (words) => words.map((word) => word.replace(known, (address) => addresses[address]));
  const envOf = (service) => ({ ...service.environment, ...temporal.env, ...seaweed.env, DAYBOOK_ENGINE: undefined });
  function run(words, service) {
    const [program, ...args] = local(words);
    return promisify(execFile)(program, args, { env: { ...process.env, ...envOf(service) }, timeout: 60_000 });
  }

  await vi.waitFor(() => run(objects.healthcheck.test.slice(1), objects), PATIENCE);
  // Every `up` runs these again.
  for (const setup of [namespace, bucket, namespace, bucket]) await run([...setup.entrypoint, ...setup.command], setup);

  const [home, helper] = [serve, worker].map((service) => {
    const setting = { cwd: scratchFolder(), env: envOf(service) };
    const started = startDaybook(local(service.command), setting);
    onTestFinished(async () => {
      started.child.kill('SIGKILL');
      await started.done;
    });
    return { ...started, setting };
  });
  await vi.waitFor(() => run(serve.healthcheck.test.slice(1), serve), PATIENCE);
  await vi.waitFor(() => expect(helper.output.stderr).toContain('Worker ready'), PATIENCE);
  expect((await daybook(worker.healthcheck.test.slice(2), helper.setting)).status).toBe(0);

  const { run: id } = await daybookJson(['demo', '--out', 'results'], home.setting);
  expect(helper.output.stderr).toMatch(new RegExp(`Finished parse .* of run ${id}`));
});
