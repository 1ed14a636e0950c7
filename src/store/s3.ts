/** The only module that loads the S3 client. Import it with `import()`, so that other runs do not pay for it. */
import type { Readable } from 'node:stream';
import {
  DeleteObjectsCommand,
  GetObjectCommand,
  HeadObjectCommand,
  paginateListObjectsV2,
  S3Client,
  S3ServiceException,
} from '@aws-sdk/client-s3';
import { Upload } from '@aws-sdk/lib-storage';
import { DaybookError, InputError, messageOf } from '../errors.js';

export interface ListedObject {
  url: string;
  bytes: number;
  /** Changes with the object's content. */
  etag: string;
  modifiedMs: number;
}

const CONNECT_TIMEOUT_MS = 10_000;
const SILENCE_TIMEOUT_MS = 60_000;
const DELETES_AT_ONCE = 1000;
// An upload has at most 10,000 parts, so this allows objects of 156 GiB.
const UPLOAD_PART_BYTES = 16 * 1024 * 1024;

// The notice is about later releases of the SDK than the one that daybook installs, so a user can do nothing about it.
process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= 'true';

// Credentials, region and endpoint come from the SDK's standard settings.
const client = new S3Client({
  // A store of your own seldom has a host name for each bucket.
  forcePathStyle: Boolean(process.env.AWS_ENDPOINT_URL_S3 || process.env.AWS_ENDPOINT_URL),
  followRegionRedirects: true,
  // Not every compatible store knows the newer checksums.
  requestChecksumCalculation: 'WHEN_REQUIRED',
  requestHandler: { connectionTimeout: CONNECT_TIMEOUT_MS, socketTimeout: SILENCE_TIMEOUT_MS },
});

/** A key is taken to the letter: unlike in a web address, `#`, `?` and `%` mean nothing. */
function locate(url: string): { Bucket: string; Key: string } {
  const [, Bucket, Key = ''] = /^s3:\/\/([\w.-]+)(?:\/(.*))?$/s.exec(url) ?? [];
  if (Bucket) return { Bucket, Key };
  const remedy = 'Write it as s3://BUCKET/PREFIX.';
  throw new InputError({ code: 'bad_option', at: { file: url }, problem: 'this names no bucket', remedy });
}

const statusOf = (error: unknown): number | undefined =>
  error instanceof S3ServiceException ? error.$metadata.httpStatusCode : undefined;

function explained(url: string, error: unknown): unknown {
  if (error instanceof DaybookError || (error instanceof Error && error.name === 'AbortError')) return error;
  const fault = {
    code: 'object_store',
    at: { file: url },
    problem: `the object store cannot be used (${messageOf(error) || String(error)})`,
    remedy: 'Check the bucket, AWS_ENDPOINT_URL, AWS_REGION, and the credentials and their permissions.',
  };
  return [401, 403, 404].includes(statusOf(error) ?? 0) ? new InputError(fault) : new DaybookError(fault);
}

/** Every object whose address starts with `prefix`, in order of key, over as many pages as it takes. */
export async function* listObjects(prefix: string, abortSignal?: AbortSignal): AsyncGenerator<ListedObject> {
  const { Bucket, Key: Prefix } = locate(prefix);
  try {
    for await (const page of paginateListObjectsV2({ client }, { Bucket, Prefix }, { abortSignal })) {
      for (const { Key, Size = 0, ETag = '', LastModified } of page.Contents ?? []) {
        yield { url: `s3://${Bucket}/${Key}`, bytes: Size, etag: ETag, modifiedMs: LastModified?.getTime() ?? 0 };
      }
    }
  } catch (error) {
    throw explained(prefix, error);
  }
}

/** Throws unless the objects under this prefix can be listed. */
export async function checkAccess(prefix: string): Promise<void> {
  await listObjects(prefix).next();
}

export async function hasObject(url: string, abortSignal: AbortSignal): Promise<boolean> {
  try {
    await client.send(new HeadObjectCommand(locate(url)), { abortSignal });
    return true;
  } catch (error) {
    if (statusOf(error) === 404) return false;
    throw explained(url, error);
  }
}

/** The object's bytes. Nothing if it is gone, or no longer has the given `etag`. */
export async function readObject(url: string, abortSignal: AbortSignal, etag?: string): Promise<Readable | undefined> {
  try {
    const { Body } = await client.send(new GetObjectCommand({ ...locate(url), IfMatch: etag }), { abortSignal });
    return Body as Readable;
  } catch (error) {
    if (statusOf(error) === 404 || statusOf(error) === 412) return undefined;
    throw explained(url, error);
  }
}

export async function writeObject(url: string, Body: Readable, signal: AbortSignal): Promise<void> {
  signal.throwIfAborted();
  const upload = new Upload({ client, params: { ...locate(url), Body }, partSize: UPLOAD_PART_BYTES });
  const abort = (): Promise<void> => upload.abort();
  signal.addEventListener('abort', abort);
  try {
    await upload.done();
  } catch (error) {
    throw explained(url, error);
  } finally {
    signal.removeEventListener('abort', abort);
  }
}

/** The objects must be in one bucket. */
export async function deleteObjects(urls: readonly string[]): Promise<void> {
  for (let start = 0; start < urls.length; start += DELETES_AT_ONCE) {
    const first = urls[start] as string;
    const Objects = urls.slice(start, start + DELETES_AT_ONCE).map((url) => ({ Key: locate(url).Key }));
    try {
      const { Errors } = await client.send(
        new DeleteObjectsCommand({ Bucket: locate(first).Bucket, Delete: { Objects, Quiet: true } }),
      );
      if (Errors?.[0]) throw new Error(Errors[0].Message);
    } catch (error) {
      throw explained(first, error);
    }
  }
}
