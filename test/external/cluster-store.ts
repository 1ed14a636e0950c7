import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import {
  CreateBucketCommand,
  CreateMultipartUploadCommand,
  ListMultipartUploadsCommand,
  PutObjectCommand,
  paginateListObjectsV2,
  S3Client,
} from '@aws-sdk/client-s3';
import getPort from 'get-port';
import pLimit from 'p-limit';
import { onTestFinished, vi } from 'vitest';

export const BUCKET = 'daybook';
export const KEY = { AWS_ACCESS_KEY_ID: 'daybook', AWS_SECRET_ACCESS_KEY: 'for-these-tests' };
export const PATIENCE = { timeout: 120_000, interval: 300 };

/** Starts SeaweedFS, on loopback whatever `command` says. A daybook given `env` uses it, and never looks for AWS. */
export async function startSeaweed(command = ['server', '-s3']) {
  const folder = mkdtempSync(join(tmpdir(), 'daybook-test-'));
  const ports = {};
  for (const part of ['master', 'volume', 'filer', 's3']) {
    for (const flag of [`${part}.port`, `${part}.port.grpc`]) ports[flag] = await getPort({ host: '127.0.0.1' });
  }
  // Of two values for one flag, the later counts.
  const flags = {
    ...ports,
    dir: folder,
    ip: '127.0.0.1',
    'ip.bind': '127.0.0.1',
    's3.ip.bind': '127.0.0.1',
    'master.telemetry': false,
    'master.volumeSizeLimitMB': 256,
    'volume.max': 0,
    'volume.minFreeSpace': '100MiB',
    'filer.localSocket': join(folder, 'filer.sock'),
    's3.localSocket': join(folder, 's3.sock'),
    's3.port.iceberg': 0,
  };
  const env = {
    ...KEY,
    AWS_REGION: 'us-east-1',
    AWS_ENDPOINT_URL: `http://127.0.0.1:${ports['s3.port']}`,
    AWS_EC2_METADATA_DISABLED: 'true',
    AWS_ENDPOINT_URL_S3: undefined,
    AWS_PROFILE: undefined,
    AWS_CONFIG_FILE: join(folder, 'no-config'),
    AWS_SHARED_CREDENTIALS_FILE: join(folder, 'no-credentials'),
    AWS_SESSION_TOKEN: undefined,
  };
  const args = [...command, ...Object.entries(flags).map(([flag, value]) => `-${flag}=${value}`)];
  const weed = spawn('weed', args, { cwd: folder, env: { ...process.env, ...env }, stdio: 'ignore' });
  await once(weed, 'spawn');
  const exited = once(weed, 'exit');
  return {
    env,
    master: `127.0.0.1:${ports['master.port']}.${ports['master.port.grpc']}`,
    async stop() {
      weed.kill('SIGKILL');
      await exited;
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

/** SeaweedFS with a bucket, ready for use. */
export async function startObjectStore() {
  const seaweed = await startSeaweed();
  const client = new S3Client({
    credentials: { accessKeyId: KEY.AWS_ACCESS_KEY_ID, secretAccessKey: KEY.AWS_SECRET_ACCESS_KEY },
    region: seaweed.env.AWS_REGION,
    endpoint: seaweed.env.AWS_ENDPOINT_URL,
    forcePathStyle: true,
  });

  async function put(objects: Record<string, string | Buffer>) {
    const limit = pLimit(8);
    const putOne = ([Key, Body]) => client.send(new PutObjectCommand({ Bucket: BUCKET, Key, Body }));
    await Promise.all(Object.entries(objects).map((object) => limit(putOne, object)));
  }

  async function keys(Prefix: string) {
    const found = [];
    for await (const page of paginateListObjectsV2({ client }, { Bucket: BUCKET, Prefix })) {
      found.push(...(page.Contents ?? []).map(({ Key }) => Key));
    }
    return found;
  }

  const beginUpload = (Key: string) => client.send(new CreateMultipartUploadCommand({ Bucket: BUCKET, Key }));

  async function unfinishedUploads(Prefix: string) {
    const { Uploads = [] } = await client.send(new ListMultipartUploadsCommand({ Bucket: BUCKET, Prefix }));
    return Uploads.map(({ Key }) => Key);
  }

  /** Settings under which each download of an object first waits for `onDownload`, and each upload for `onUpload`. */
  async function watched(onDownload: (key: string) => unknown, onUpload?) {
    const relay = createServer(async (incoming, outgoing) => {
      const url = new URL(incoming.url, seaweed.env.AWS_ENDPOINT_URL);
      const key = decodeURIComponent(url.pathname).slice(`/${BUCKET}/`.length);
      if (incoming.method === 'GET' && key !== '') await onDownload(key);
      if (incoming.method === 'PUT') await onUpload?.(key, { copiedFrom: incoming.headers['x-amz-copy-source'] });
      const onward = request(url, { method: incoming.method, headers: incoming.headers }, (answer) =>
        answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers)),
      );
      incoming.pipe(onward.on('error', () => outgoing.destroy()));
    });
    await once(relay.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void relay.close());
    return { ...seaweed.env, AWS_ENDPOINT_URL: `http://127.0.0.1:${relay.address().port}` };
  }

  try {
    await vi.waitFor(() => client.send(new CreateBucketCommand({ Bucket: BUCKET })), PATIENCE);
    await vi.waitFor(() => put({ ready: 'yes' }), PATIENCE);
    return { ...seaweed, put, keys, beginUpload, unfinishedUploads, watched };
  } catch (error) {
    await seaweed.stop();
    throw error;
  }
}
