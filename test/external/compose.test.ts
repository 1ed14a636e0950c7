import { execFileSync } from 'node:child_process';
import { devNull } from 'node:os';
import { expect, test } from 'vitest';
import { ROOT } from '../support/daybook.js';

function configuration(secrets) {
  const args = ['--env-file', devNull, 'config', '--format', 'json'];
  const env = { PATH: process.env.PATH, HOME: process.env.HOME, ...secrets };
  return JSON.parse(execFileSync('docker-compose', args, { cwd: ROOT, env, encoding: 'utf8', stdio: 'pipe' }));
}

const services = () => Object.values(configuration({ POSTGRES_PASSWORD: 'for-this-test' }).services);

test('the compose file has no default password', () => {
  expect(() => configuration({})).toThrow(/POSTGRES_PASSWORD/);
});

test('every published port is on loopback', () => {
  const ports = services().flatMap((service) => service.ports ?? []);
  expect(new Set(ports.map((port) => port.host_ip))).toEqual(new Set(['127.0.0.1']));
});

test('every lasting service has a health check', () => {
  const lasting = services().filter((service) => service.restart === 'unless-stopped');
  expect(lasting).not.toEqual([]);
  expect(lasting.filter((service) => !service.healthcheck)).toEqual([]);
});
