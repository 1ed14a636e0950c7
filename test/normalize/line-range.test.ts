import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readLines } from '../../dist/normalize/steps/line-range.js';
import { scratchFolder } from '../support/scratch.js';

const LIMIT = 8;

test('ranges that tile a file give each line whole and once, or name the first that is too long', () => {
  const path = join(scratchFolder(), 'lines');
  const content = fc.string({ unit: fc.constantFrom('\n', '\r', 'a', 'b'), maxLength: 40, size: 'max' });
  const holds = fc.property(content, fc.integer({ min: 1, max: LIMIT }), (text, size) => {
    writeFileSync(path, text);
    const found = [];
    const overlong = [];
    for (let from = 0; from < text.length; from += size) {
      const range = readLines({ path, from, to: Math.min(from + size, text.length) }, LIMIT);
      if ('overlongLine' in range) overlong.push(range.overlongLine);
      else found.push(...(range.bytes.toString().match(/[^\n]*\n|[^\n]+/g) ?? []));
    }
    const lines = text.match(/[^\n]*\n|[^\n]+/g) ?? [];
    expect(overlong).toEqual(lines.flatMap((line, index) => (line.length > LIMIT ? [index + 1] : [])));
    if (overlong.length === 0) expect(found).toEqual(lines);
  });
  fc.assert(holds, { seed: 1, numRuns: 400 });
});
