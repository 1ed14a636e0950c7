import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CreateBucketCommand, PutObjectCommand, paginateListObjectsV2, S3Client } from '@aws-sdk/client-s3';
import getPort from 'get-port';
import pLimit from 'p-limit';
import { vi } from 'vitest';

export const BUCKET = 'daybook';

const credentials = { accessKeyId: 'test-key', secretAccessKey: 'test-secret' };

/** Starts SeaweedFS on loopback with one bucket. A command given `env` uses it, and never looks for AWS. */
export async function startObjectStore() {
  const folder = mkdtempSync(join(tmpdir(), 'daybook-test-'));
  const ports = {};
  for (const part of ['master', 'volume', 'filer', 's3']) {
    for (const flag of [`${part}.port`, `${part}.port.grpc`]) ports[flag] = await getPort({ host: '127.0.0.1' });
  }
  const flags = {
    ...ports,
    dir: folder,
    ip: '127.0.0.1',
    'ip.bind': '127.0.0.1',
    'master.telemetry': false,
    'master.volumeSizeLimitMB': 256,
    'volume.max': 0,
    'volume.minFreeSpace': '100MiB',
    'filer.localSocket': join(folder, 'filer.sock'),
    s3: true,
    's3.port.iceberg': 0,
    's3.localSocket': join(folder, 's3.sock'),
  };
  const env = {
    AWS_ACCESS_KEY_ID: credentials.accessKeyId,
    AWS_SECRET_ACCESS_KEY: credentials.secretAccessKey,
    AWS_REGION: 'us-east-1',
    AWS_ENDPOINT_URL: `http://127.0.0.1:${ports['s3.port']}`,
    AWS_EC2_METADATA_DISABLED: 'true',
    AWS_ENDPOINT_URL_S3: undefined,
    AWS_PROFILE: undefined,
    AWS_SESSION_TOKEN: undefined,
  };
  const args = Object.entries(flags).map(([flag, value]) => `-${flag}=${value}`);
  const weed = spawn('weed', ['server', ...args], { cwd: folder, env: { ...process.env, ...env }, stdio: 'ignore' });
  await once(weed, 'spawn');
  const exited = once(weed, 'exit');
  const client = new S3Client({
    credentials,
    region: env.AWS_REGION,
    endpoint: env.AWS_ENDPOINT_URL,
    forcePathStyle: true,
  });

  const store = {
    env,
    async put(objects: Record<string, string | Buffer>) {
      const limit = pLimit(8);
      const put = ([Key, Body]) => client.send(new PutObjectCommand({ Bucket: BUCKET, Key, Body }));
      await Promise.all(Object.entries(objects).map((object) => limit(put, object)));
    },
    async keys(Prefix: string) {
      const keys = [];
      for await (const page of paginateListObjectsV2({ client }, { Bucket: BUCKET, Prefix })) {
        keys.push(...(page.Contents ?? []).map(({ Key }) => Key));
      }
      return keys;
    },
    async stop() {
      weed.kill('SIGKILL');
      await exited;
      rmSync(folder, { recursive: true, force: true });
    },
  };
  try {
    const patience = { timeout: 90_000, interval: 300 };
    await vi.waitFor(() => client.send(new CreateBucketCommand({ Bucket: BUCKET })), patience);
    await vi.waitFor(() => store.put({ ready: 'yes' }), patience);
    return store;
  } catch (error) {
    await store.stop();
    throw error;
  }
}
