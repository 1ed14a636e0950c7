import { expect, test } from 'vitest';
import { readStatements, statementFormatOf } from '../../dist/sources/banks/statement-file.js';
import { fileWith, read } from './support.js';

test.each([
  '',
  'Date,Text,Amount\n2026-01-05,<OFX> :25: <BkToCstmrStmt>,5.00\n',
  '01,a,b,260105,5.00\n',
  '<Document><CstmrCdtTrfInitn/></Document>',
])('%j is no statement', async (content) => {
  expect(statementFormatOf(fileWith(content))).toBeUndefined();
  await expect(read(content)).rejects.toThrow(/download: this is not a camt, MT940, OFX or BAI2 statement/);
});

test('a long statement is given in parts, before its end is read', async () => {
  const entries = `:61:260301C1,NTRF\n:86:${'a'.repeat(200)}\n`.repeat(10_000);
  const path = fileWith(`:20:A\n:25:1\n:60F:C260228EUR0,\n${entries}:62F:C260301EUR10000,`);
  const counts = [];
  for await (const { lines } of readStatements({ path, name: 'long' })) counts.push(lines.length);
  expect(Math.max(...counts)).toBeLessThan(5000);
  expect(counts.reduce((sum, count) => sum + count)).toBe(10_000);
});
