#!/usr/bin/env node
// Starts the bundled command. Compiling it takes a quarter of a short run, so V8's compiled code is kept beside it, for
// whoever may write there. Node 22 has `enableCompileCache` for this, but Node 20 has not.
import { accessSync, constants, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Script } from 'node:vm';
import { crc32 } from 'node:zlib';
import { ifPossible } from '../core/system-errors.js';

const CHECKSUM_BYTES = 4;

const bundle = fileURLToPath(new URL('../command/bundle.js', import.meta.url));
const cache = `${bundle}.${process.version}-${process.arch}.cache`;
const source = readFileSync(bundle);

/** V8 would run code that is damaged, or that came from another source of the same length. */
function checksumOf(compiled: Buffer): Buffer {
  const checksum = Buffer.alloc(CHECKSUM_BYTES);
  checksum.writeUInt32BE(crc32(compiled, crc32(source)));
  return checksum;
}

function keptCode(): Buffer | undefined {
  try {
    const kept = readFileSync(cache);
    const compiled = kept.subarray(CHECKSUM_BYTES);
    return checksumOf(compiled).equals(kept.subarray(0, CHECKSUM_BYTES)) ? compiled : undefined;
  } catch {
    return undefined;
  }
}

function keepCode(script: Script): void {
  accessSync(dirname(cache), constants.W_OK);
  const compiled = script.createCachedData();
  writeFileSync(cache, Buffer.concat([checksumOf(compiled), compiled]), { mode: 0o644 });
}

const cachedData = keptCode();
const script = new Script(`(function (require, __filename) {${source}\n})`, { filename: bundle, cachedData });
// By then it also holds the functions that have run.
if (!cachedData || script.cachedDataRejected) process.once('exit', () => ifPossible(() => keepCode(script)));
script.runInThisContext()(createRequire(bundle), bundle);
