import { expect, test } from 'vitest';
import { daybook } from '../support/daybook.js';
import { scratchFolder } from '../support/scratch.js';

const REPORT = `
  import { createRequire } from 'node:module';
  const loaded = () => Object.keys(createRequire(process.execPath).cache);
  process.on('exit', () => console.error('S3 client loaded:', loaded().some((path) => path.includes('@aws-sdk'))));`;

async function stderrOf(args) {
  const cwd = scratchFolder({ 'report.mjs': REPORT });
  return (await daybook(args, { cwd, nodeArgs: ['--import', './report.mjs'] })).stderr;
}

test('only a run that names an object store loads its client', async () => {
  expect(await stderrOf(['demo', '--engine', 'temporal'])).toMatch(/^publish[\s\S]*S3 client loaded: false/m);
  // This names no bucket, so it is refused before any request.
  expect(await stderrOf(['reconcile', '--orders', 's3://', '--cutoff', '2026-01-01'])).toContain('loaded: true');
});
