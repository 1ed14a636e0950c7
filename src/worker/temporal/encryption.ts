import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';
import type { Payload, PayloadCodec } from '@temporalio/common';

export const KEY_BYTES = 32;
const CIPHER = 'aes-256-gcm';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;
const ENCRYPTED = Buffer.from('binary/encrypted');
const EMPTY = Buffer.alloc(0);

/** Gives the nonce, the tag and the encrypted bytes. The `label` travels in the clear, but cannot be changed. */
export function encrypt(key: Buffer, plain: Uint8Array, label: Uint8Array = EMPTY): Buffer {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv(CIPHER, key, nonce).setAAD(label);
  const body = Buffer.concat([cipher.update(plain), cipher.final()]);
  return Buffer.concat([nonce, cipher.getAuthTag(), body]);
}

export function decrypt(key: Buffer, encrypted: Uint8Array, label: Uint8Array = EMPTY): Buffer {
  const bodyStart = NONCE_BYTES + TAG_BYTES;
  const decipher = createDecipheriv(CIPHER, key, encrypted.subarray(0, NONCE_BYTES), { authTagLength: TAG_BYTES });
  decipher.setAAD(label).setAuthTag(encrypted.subarray(NONCE_BYTES, bodyStart));
  return Buffer.concat([decipher.update(encrypted.subarray(bodyStart)), decipher.final()]);
}

/**
 * Encrypts every payload, and refuses any that was not encrypted with the key. The embedded server has no
 * authentication, so without this any user of the machine could hand its worker a task.
 */
export function encryptingCodec(key: Buffer): PayloadCodec {
  function encode({ metadata, data }: Payload): Payload {
    const plainEncoding = metadata?.encoding ?? EMPTY;
    return { metadata: { encoding: ENCRYPTED, plainEncoding }, data: encrypt(key, data ?? EMPTY, plainEncoding) };
  }

  function decode({ metadata, data }: Payload): Payload {
    const encoding = metadata?.plainEncoding ?? EMPTY;
    return { metadata: { encoding }, data: decrypt(key, data ?? EMPTY, encoding) };
  }

  return {
    encode: async (payloads) => payloads.map(encode),
    decode: async (payloads) => payloads.map(decode),
  };
}
