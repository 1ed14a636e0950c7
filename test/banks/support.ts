import { join } from 'node:path';
import fc from 'fast-check';
import { expect } from 'vitest';
import { Collector } from '../../dist/sources/banks/collector.js';
import type { Reader, StatementPart } from '../../dist/sources/banks/model.js';
import { readStatements, type StatementOptions } from '../../dist/sources/banks/statement-file.js';
import { scratchFolder, writeFiles } from '../support/scratch.js';

export async function readPath(path: string, options: StatementOptions = {}): Promise<StatementPart> {
  const parts: StatementPart[] = [];
  for await (const part of readStatements({ path, name: 'download' }, options)) parts.push(part);
  return {
    lines: parts.flatMap(({ lines }) => lines),
    statements: parts.flatMap(({ statements }) => statements),
    notices: parts.flatMap(({ notices }) => notices),
  };
}

export const fileWith = (content: string | Uint8Array) => join(scratchFolder({ download: content }), 'download');

export const read = (content: string | Uint8Array, options: StatementOptions = {}) =>
  readPath(fileWith(content), options);

const DECIMALS = { EUR: 2, USD: 2, JPY: 0, KWD: 3 };

/** An amount without its sign. With `trim` it has no zeros at the end of its fraction. */
export function decimal(minor: bigint, currency: keyof typeof DECIMALS, point: string, trim = false) {
  const digits = String(minor < 0n ? -minor : minor).padStart(DECIMALS[currency] + 1, '0');
  const at = digits.length - DECIMALS[currency];
  return `${digits.slice(0, at)}${point}${trim ? digits.slice(at).replace(/0+$/, '') : digits.slice(at)}`;
}

export const digitsOf = (day: string) => day.replaceAll('-', '');

export const wrapped = (text: string, width: number) => text.match(new RegExp(`.{1,${width}}`, 'g')) ?? [];

export const escaped = (text: string) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');

/** Days around a new year, where a date without its year is hardest. */
const dayAt = (offset: number) => new Date(Date.UTC(2025, 11, 26 + offset)).toISOString().slice(0, 10);

const anyLine = fc.record({
  size: fc.bigInt(1n, 10n ** 16n),
  isCredit: fc.boolean(),
  isReversal: fc.boolean(),
  valueOffset: fc.integer({ min: -9, max: 9 }),
  reference: fc.stringMatching(/^po_[A-Za-z0-9]{6,30}$/),
  words: fc.array(fc.constantFrom('Zahlung', 'für', 'R&D', 'a<b', '12/03,', '16:25:37', '-', 'x'), { maxLength: 14 }),
  name: fc.constantFrom('Stripe Payments Europe', 'Töpferei & Co', 'The Long Named Clay and Glaze Works'),
});

const anyStatement = fc.record({
  account: fc.constantFrom('DE02120300000000202051', '0012345678'),
  currency: fc.constantFrom(...(Object.keys(DECIMALS) as (keyof typeof DECIMALS)[])),
  opening: fc.bigInt(-(10n ** 9n), 10n ** 9n),
  offset: fc.nat(12),
  lines: fc.array(anyLine, { maxLength: 5 }),
});

const anyStatements = fc.array(anyStatement, { minLength: 1, maxLength: 3 }).map((statements) =>
  statements.map(({ offset, lines: drawn, ...statement }, index) => {
    const lines = drawn.map(({ size, isCredit, valueOffset, words, ...line }, at) => ({
      ...line,
      id: `ID${index}X${at}`,
      amount: isCredit ? size : -size,
      valueOn: dayAt(offset + valueOffset),
      text: [...words, line.reference, 'end'].join(' '),
    }));
    const closing = lines.reduce((sum, { amount }) => sum + amount, statement.opening);
    return { ...statement, day: dayAt(offset), lines, closing };
  }),
);

export type Drawn = typeof anyStatements extends fc.Arbitrary<(infer One)[]> ? One : never;

interface RoundTrip<Dialect> {
  dialects: fc.Arbitrary<Dialect>;
  write(statements: Drawn[], dialect: Dialect): string[];
  open(collector: Collector): Reader;
  /** Matches the line of the file on which a booked line starts. */
  lineStart: RegExp;
  lacks?: string[];
}

const without = (row: object, keys: string[]) =>
  Object.fromEntries(Object.entries(row).filter(([key]) => !keys.includes(key)));

/** Statements that are written in any dialect read back the same, wherever the pieces of the file end. */
export function checkRoundTrip<Dialect>({ dialects, write, open, lineStart, lacks = [] }: RoundTrip<Dialect>) {
  const folder = scratchFolder();
  const lineEnds = fc.constantFrom('\n', '\r\n', '\r');
  const cases = fc.tuple(anyStatements, dialects, lineEnds, fc.boolean(), fc.integer({ min: 1, max: 90 }));
  const property = fc.asyncProperty(cases, async ([statements, dialect, lineEnd, hasMark, pieceLength]) => {
    const fileLines = write(statements, dialect);
    const text = fileLines.join(lineEnd);
    writeFiles(folder, { download: hasMark ? `\uFEFF${text}` : text });
    const found = await readPath(join(folder, 'download'));

    expect(found.statements).toMatchObject(
      statements.map(({ account, currency, opening, closing, day }, index) => {
        const balances = { opening: { amountMinor: opening }, closing: { amountMinor: closing, day } };
        return without({ position: index + 1, account, currency, period: { from: day, to: day }, ...balances }, lacks);
      }),
    );
    expect(found.lines).toMatchObject(
      statements.flatMap(({ account, currency, day, lines }, index) =>
        lines.map(({ id, amount, valueOn, isReversal, name }) => {
          const own = { id, amountMinor: amount, valueOn, isReversal, counterparty: name };
          return without({ statement: index + 1, account, currency, bookedOn: day, ...own }, lacks);
        }),
      ),
    );
    for (const [index, { reference }] of statements.flatMap(({ lines }) => lines).entries()) {
      const line = found.lines[index];
      expect(line.text).toContain(reference);
      expect(`${line.text} ${line.otherText}`.split(' ')).toContain(reference);
      expect(fileLines[line.fileLine - 1]).toMatch(lineStart);
    }

    const collector = new Collector('download', undefined);
    const reader = open(collector);
    for (let at = 0; at < text.length; at += pieceLength) reader.write(text.slice(at, at + pieceLength));
    reader.end();
    expect(collector.takeLast()).toEqual(found);
  });
  return fc.assert(property, { seed: 20_022, numRuns: 100 });
}
