import { createHash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { openPromise } from 'yauzl';
import { ZipFile } from 'yazl';
import { scratchFolder } from '../support/scratch.js';

export const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');

export async function entriesOf(file: string) {
  const zip = await openPromise(file, { autoClose: false });
  const entries = {};
  for await (const entry of zip.eachEntry())
    entries[entry.fileName] = await buffer(await zip.openReadStreamPromise(entry));
  zip.close();
  return entries;
}

export async function zipOf(entries, patch = (bytes) => bytes) {
  const zip = new ZipFile();
  for (const [name, content] of Object.entries(entries)) zip.addBuffer(Buffer.from(content), name);
  zip.end();
  const file = join(scratchFolder(), 'edited.zip');
  writeFileSync(file, patch(await buffer(zip.outputStream)));
  return file;
}

/** As a forger would leave it. */
export function withNewChecksums({ SHA256SUMS: _old, ...entries }) {
  const lines = Object.entries(entries).map(([name, content]) => `${sha256(content)}  ${name}\n`);
  return { ...entries, SHA256SUMS: lines.join('') };
}
