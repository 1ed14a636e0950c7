import { badOption } from '../core/errors.js';
import { VERSION } from '../core/version.js';
import { hashJson } from '../store/files.js';
import { isObjectUrl } from '../store/request.js';

const DEFAULT_PARTITION_DELIVERIES = 4_000_000;

/** The `s3://` folder through which machines exchange files. Without one, each works alone. */
export function objectStore(): string | undefined {
  const url = process.env.DAYBOOK_OBJECT_STORE;
  if (!url) return undefined;
  if (isObjectUrl(url)) return url.replace(/\/+$/, '');
  const remedy = 'Write it as s3://BUCKET/PREFIX, and give the address of a store of your own in AWS_ENDPOINT_URL.';
  throw badOption('DAYBOOK_OBJECT_STORE is not an s3:// address', remedy);
}

/** Workers share a queue if they share a store and a version, so that no run mixes the rules of two. */
export const sharedQueue = (store: string): string => `daybook-shared-${hashJson([store, VERSION]).slice(0, 12)}`;

export function partitionDeliveries(): number {
  const given = process.env.DAYBOOK_PARTITION_DELIVERIES;
  if (!given) return DEFAULT_PARTITION_DELIVERIES;
  if (/^[1-9]\d*$/.test(given)) return Number(given);
  const remedy = `Give a whole number, such as ${DEFAULT_PARTITION_DELIVERIES}.`;
  throw badOption(`DAYBOOK_PARTITION_DELIVERIES is "${given}"`, remedy);
}
