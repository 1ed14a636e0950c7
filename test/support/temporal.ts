import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ServerLease } from '../../dist/worker/temporal/embedded/lease.js';

/**
 * Starts a real Temporal server, to be shared by a file's tests: a command given `env` uses it.
 * The program is found or installed as the product does it. Without one, the tests fail.
 */
export async function startTemporal() {
  const folder = mkdtempSync(join(tmpdir(), 'daybook-test-'));
  const lease = await ServerLease.take(folder, { notify: console.error });
  const { address } = await lease.ready();
  return {
    env: { TEMPORAL_ADDRESS: address },
    async stop() {
      await lease.release();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
