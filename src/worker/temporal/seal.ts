import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';
import type { Payload, PayloadCodec } from '@temporalio/common';

const CIPHER = 'aes-256-gcm';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;
const ENCRYPTED = Buffer.from('binary/encrypted');
const EMPTY = Buffer.alloc(0);

/**
 * Encrypts every payload, and refuses any that was not sealed with the key. The embedded server has no
 * authentication, so without this any user of the machine could read a run's errors or hand its worker a task.
 */
export function sealingCodec(key: Buffer): PayloadCodec {
  function seal({ metadata, data }: Payload): Payload {
    const plainEncoding = metadata?.encoding ?? EMPTY;
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, key, nonce).setAAD(plainEncoding);
    const body = Buffer.concat([cipher.update(data ?? EMPTY), cipher.final()]);
    return { metadata: { encoding: ENCRYPTED, plainEncoding, nonce, tag: cipher.getAuthTag() }, data: body };
  }

  function open({ metadata, data }: Payload): Payload {
    const { plainEncoding = EMPTY, nonce = EMPTY, tag = EMPTY } = metadata ?? {};
    const decipher = createDecipheriv(CIPHER, key, nonce, { authTagLength: TAG_BYTES });
    decipher.setAAD(plainEncoding).setAuthTag(tag);
    // Empty data comes back from protobuf as an array.
    const body = Buffer.concat([decipher.update(Buffer.from(data ?? EMPTY)), decipher.final()]);
    return { metadata: { encoding: plainEncoding }, data: body };
  }

  return {
    encode: async (payloads) => payloads.map(seal),
    decode: async (payloads) => payloads.map(open),
  };
}
