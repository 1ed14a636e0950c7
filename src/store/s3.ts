/** The only module that loads the S3 client. Import it with `import()`, so that other runs do not pay for it. */
import { Readable } from 'node:stream';
import {
  AbortMultipartUploadCommand,
  CopyObjectCommand,
  DeleteObjectCommand,
  GetObjectCommand,
  HeadObjectCommand,
  ListMultipartUploadsCommand,
  paginateListObjectsV2,
  S3Client,
  S3ServiceException,
} from '@aws-sdk/client-s3';
import { Upload } from '@aws-sdk/lib-storage';
import { DaybookError, InputError, messageOf } from '../core/errors.js';

export interface ObjectVersion {
  url: string;
  /** Changes with the object's content. */
  etag: string;
}

export interface ListedObject extends ObjectVersion {
  bytes: number;
  modifiedMs: number;
}

const CONNECT_TIMEOUT_MS = 10_000;
const SILENCE_TIMEOUT_MS = 60_000;
// An upload has at most 10,000 parts, so this allows objects of 156 GiB.
const UPLOAD_PART_BYTES = 16 * 1024 * 1024;
const UPLOAD_PARTS_AT_ONCE = 2;
const ANY_REGION = 'us-east-1';

// The notice is about later releases of the SDK than the one that daybook installs, so a user can do nothing about it.
process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= 'true';

const configuredRegion = new S3Client().config.region;

// Credentials, region and endpoint come from the SDK's standard settings.
const client = new S3Client({
  // The SDK insists on a region, though Amazon redirects to the right one and other stores seldom have any.
  region: () => configuredRegion().catch(() => process.env.AWS_DEFAULT_REGION || ANY_REGION),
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
  if (error instanceof Error && error.name === 'CredentialsProviderError') {
    return new InputError({
      code: 'object_store',
      at: { file: url },
      problem: `there are no credentials for the object store (${error.message})`,
      remedy:
        'Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE. ' +
        "For an EC2 instance's role, set AWS_EC2_METADATA_DISABLED=false.",
    });
  }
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
    // Amazon answers 403 for a missing key unless the caller may list it. If the refusal is real, writing meets it too.
    if (statusOf(error) === 404 || statusOf(error) === 403) return false;
    throw explained(url, error);
  }
}

/** The object's bytes. Nothing if it is gone, or no longer has the given `etag`. */
export async function readObject(url: string, abortSignal: AbortSignal, etag?: string): Promise<Readable | undefined> {
  try {
    const { Body } = await client.send(new GetObjectCommand({ ...locate(url), IfMatch: etag }), { abortSignal });
    return Readable.from(download(url, Body as Readable), { objectMode: false });
  } catch (error) {
    if (statusOf(error) === 404 || statusOf(error) === 412) return undefined;
    throw explained(url, error);
  }
}

async function* download(url: string, body: Readable): AsyncGenerator<Buffer> {
  try {
    yield* body;
  } catch (error) {
    throw explained(url, error);
  }
}

export async function writeObject(url: string, Body: Readable, signal: AbortSignal): Promise<void> {
  signal.throwIfAborted();
  const upload = new Upload({
    client,
    params: { ...locate(url), Body },
    partSize: UPLOAD_PART_BYTES,
    queueSize: UPLOAD_PARTS_AT_ONCE,
  });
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

/** Has the store make the copy. False if it will not, as when that version is gone, or is over Amazon's limit of 5 GB. */
export async function copyObject(source: ObjectVersion, url: string, abortSignal: AbortSignal): Promise<boolean> {
  const { Bucket, Key } = locate(source.url);
  const CopySource = [Bucket, ...Key.split('/')].map(encodeURIComponent).join('/');
  try {
    const copy = new CopyObjectCommand({ ...locate(url), CopySource, CopySourceIfMatch: source.etag });
    await client.send(copy, { abortSignal });
    return true;
  } catch (error) {
    if (error instanceof S3ServiceException) return false;
    throw explained(url, error);
  }
}

/** One at a time: deleting several in a request needs a checksum that not every compatible store knows. */
export async function deleteObject(url: string): Promise<void> {
  await client.send(new DeleteObjectCommand(locate(url))).catch((error) => Promise.reject(explained(url, error)));
}

/** The first thousand uploads that were begun and not finished. Their parts are kept, but no listing shows them. */
export async function unfinishedUploads(prefix: string): Promise<{ url: string; abort(): Promise<unknown> }[]> {
  const { Bucket, Key: Prefix } = locate(prefix);
  const { Uploads = [] } = await client.send(new ListMultipartUploadsCommand({ Bucket, Prefix }));
  return Uploads.map(({ Key, UploadId }) => ({
    url: `s3://${Bucket}/${Key}`,
    abort: () => client.send(new AbortMultipartUploadCommand({ Bucket, Key, UploadId })),
  }));
}
