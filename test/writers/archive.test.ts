import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { unzipped } from '../../dist/files/read/zip.js';
import { writeArchive } from '../../dist/files/write/xlsx/archive.js';
import { scratchFolder } from '../support/scratch.js';

const { signal } = new AbortController();

test('pieces that are packed side by side unpack in their order, with the right checksum', async () => {
  const path = join(scratchFolder(), 'book.zip');
  const pieces = [300_000, 0, 1, 40_000, 7].map((bytes) => `é${randomBytes(bytes).toString('hex')}`);
  const parts = [
    { path: 'empty.xml', xml: () => [] },
    { path: 'xl/sheet.xml', xml: () => pieces },
  ];
  await writeArchive(parts, path, signal);

  // It fails on a wrong size or checksum.
  const files = await unzipped({ path, name: 'book.zip' }, () => join(scratchFolder(), 'part'), signal);
  expect(files.map((file) => readFileSync(file.path, 'utf8'))).toEqual(['', pieces.join('')]);
});

test('a sheet of 4 GiB is refused, since its size would not fit in the archive', async () => {
  const piece = Buffer.alloc(2 ** 24);
  const part = { path: 'sheet.xml', xml: () => Array(2 ** 8).fill(piece) };
  const writing = writeArchive([part], join(scratchFolder(), 'book.zip'), signal);
  await expect(writing).rejects.toThrow('larger than the limit of 4 GiB');
});
