import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { normalize } from '../../dist/index.js';
import { piecesOf } from '../../dist/normalize/rules/pieces.js';
import { scratchFolder } from '../support/scratch.js';
import { line, MIB } from './events.js';

const sha256 = (content) => createHash('sha256').update(content).digest('hex');
const nameOf = (index) => `${String(index).padStart(5, '0')}.jsonl`;
const fileOf = (index, bytes) => ({ name: nameOf(index), sha256: sha256(String(index)), bytes });
const namesIn = (piece) => piece.map((range) => range.sourceId).join();

test('small files that share a piece keep their own names, hashes, line numbers and first bytes', async () => {
  const contents = Array.from({ length: 120 }, (_, index) =>
    index % 10 === 9 ? '' : `\ufeff${line(`O-${index % 118}`)}not JSON`,
  );
  const cwd = scratchFolder(Object.fromEntries(contents.map((text, index) => [`in/${nameOf(index)}`, text])));
  const result = await normalize({ cwd, home: join(cwd, 'home'), engine: 'direct', input: 'in' });
  expect(result.steps.filter((step) => step.name === 'parse').length).toBeLessThan(5);

  const origins = (rows) => rows.map((row) => [row.source_id, row.source_sha256, Number(row.line_number)]);
  const origin = (index, number) => [nameOf(index), sha256(contents[index]), number];
  const filled = [...contents.keys()].filter((index) => contents[index] !== '');
  const isRepeat = (index) => index % 118 === 0;
  const accepted = filled.filter((index) => !isRepeat(index)).map((index) => origin(index, 1));
  expect(origins(await result.table('orders'))).toEqual(accepted);
  expect(origins(await result.table('lines'))).toEqual(accepted);
  expect(origins(await result.table('rejects'))).toEqual(
    filled.flatMap((index) => (isRepeat(index) ? [origin(index, 1), origin(index, 2)] : [origin(index, 2)])),
  );
});

test('one more small file among thousands changes few pieces', () => {
  const files = Array.from({ length: 5000 }, (_, index) => fileOf(index, 3000));
  const before = new Set(piecesOf(files.toSpliced(1234, 1)).map(namesIn));
  const after = piecesOf(files).map(namesIn);
  expect(after.length).toBeGreaterThan(10);
  expect(after.filter((names) => !before.has(names))).toHaveLength(1);
});

test('no piece passes 8 MiB, and a large file shares none', () => {
  const files = Array.from({ length: 300 }, (_, index) => fileOf(index, index === 150 ? 9 * MIB : 200_000));
  const pieces = piecesOf(files);
  const sizes = pieces.map((piece) => piece.reduce((sum, { from, to }) => sum + to - from, 0));
  expect(Math.max(...sizes)).toBe(8 * MIB);
  expect(pieces.map(namesIn).filter((names) => names.includes(nameOf(150)))).toEqual([nameOf(150), nameOf(150)]);
});

test('a repeat is found across the slices that are published apart', async () => {
  const padded = (id) => line(id, { note: 'x'.repeat(60_000) });
  const ids = Array.from({ length: 603 }, (_, index) => `O-${index % 601}`);
  const cwd = scratchFolder({ 'big.jsonl': ids.map(padded).join('') });
  await normalize({ cwd, home: join(cwd, 'home'), engine: 'direct', input: 'big.jsonl', out: 'out', format: 'jsonl' });
  const rows = readFileSync(join(cwd, 'out/lines.jsonl'), 'utf8').trimEnd().split('\n');
  const published = rows.map((row) => JSON.parse(row)).map((row) => [row.line_number, row.order_id]);
  expect(published).toEqual(ids.map((id, index) => [index + 1, id]).slice(2, 601));
});
