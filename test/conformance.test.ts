import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { daybook, ROOT } from './support/daybook.js';
import { scratchFolder } from './support/scratch.js';
import { startTemporal } from './support/temporal.js';

// A case is a folder with its inputs and a case.json: the arguments, and either how the call `fails` or, in
// expected/, the tables that it writes. `tolerance` is relative, and only for numbers that are not integers.
const CASES = join(ROOT, 'test/conformance');
const names = readdirSync(CASES, { recursive: true, encoding: 'utf8' })
  .filter((path) => path.endsWith('case.json'))
  .map(dirname)
  .sort();

const STRING_OR_NUMBER = /"(?:[^"\\]|\\.)*"|-?\d[\d.eE+-]*/g;

/** Each row as [column, value] pairs, with numbers kept as written so that no digit is lost. */
function readRows(path: string) {
  const lines = readFileSync(path, 'utf8').split('\n').slice(0, -1);
  const keepDigits = (token: string) => (token.startsWith('"') ? token : `{"digits":"${token}"}`);
  return lines.map((line) => Object.entries(JSON.parse(line.replace(STRING_OR_NUMBER, keepDigits))));
}

function isCloseEnough(actual, expected, tolerance: number) {
  if (!actual?.digits || !expected?.digits) return false;
  const isInteger = ({ digits }) => /^-?\d+$/.test(digits);
  if (isInteger(expected) && (isInteger(actual) || tolerance === 0)) return false;
  return Math.abs(actual.digits - expected.digits) <= tolerance * Math.abs(expected.digits);
}

function expectSameTable(actualPath: string, expectedPath: string, tolerance: number) {
  const expected = readRows(expectedPath);
  const actual = readRows(actualPath).map((row, rowIndex) =>
    row.map(([column, value], index) => {
      const wanted = expected[rowIndex]?.[index]?.[1];
      return [column, isCloseEnough(value, wanted, tolerance) ? wanted : value];
    }),
  );
  expect(actual).toEqual(expected);
}

describe.each(['direct', 'temporal'])('on the %s engine', (engine) => {
  let server: Awaited<ReturnType<typeof startTemporal>> | undefined;
  beforeAll(async () => {
    if (engine === 'temporal') server = await startTemporal();
  });
  afterAll(() => server?.stop());

  test.each(names)('%s', async (name) => {
    const cwd = join(CASES, name);
    const { args, fails, tolerance = 0 } = JSON.parse(readFileSync(join(cwd, 'case.json'), 'utf8'));
    const scratch = scratchFolder();
    const out = join(scratch, 'out');
    const env = { ...server?.env, DAYBOOK_ENGINE: engine, DAYBOOK_HOME: join(scratch, 'home'), DAYBOOK_SHOW_CELLS: '' };

    const { status, stderr } = await daybook([...args, '--out', out, '--format', 'jsonl'], { cwd, env });

    expect(status, stderr).toBe(fails?.status ?? 0);
    if (fails) {
      for (const text of fails.mentions) expect(stderr).toContain(text);
      expect(existsSync(out)).toBe(false);
      return;
    }
    for (const table of readdirSync(join(cwd, 'expected'))) {
      expectSameTable(join(out, table), join(cwd, 'expected', table), tolerance);
    }
  });
});
