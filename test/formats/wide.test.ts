import { expect, test } from 'vitest';
import { HEADER, manyOrders, order, read } from './support.js';

const NOTES = 30;
const mapping = { ignore: 'others' };
const notes = (text: string) => `${text},`.repeat(NOTES);
const EMPTY_ROW = `${notes('')},,,,`;

/** The notes come first. The odd rows are too far from either end of the file to be seen when it is opened. */
function around(...oddRows: string[]) {
  const header = `${Array.from({ length: NOTES }, (_, index) => `note_${index}`)},${HEADER}`;
  const rows = manyOrders(400).map((row) => notes('x') + row);
  return `${[header, ...rows.slice(0, 200), ...oddRows, ...rows.slice(200)].join('\n')}\n`;
}

test('in a wide file, an empty row is no record, and one that only begins with empty cells is', async () => {
  const clean = await read(around(), { mapping });
  expect(clean.ids).toHaveLength(400);
  expect((await read(around(EMPTY_ROW, notes(' ').concat(',,,,')), { mapping })).rows).toEqual(clean.rows);
  expect((await read(`${around()}${EMPTY_ROW}\n`, { mapping })).rows).toEqual(clean.rows);

  const { ids } = await read(around(notes('') + order('bare'), EMPTY_ROW), { mapping });
  expect(ids).toEqual(clean.ids.toSpliced(200, 0, 'bare'));
});

test.each([
  ['too short', notes('x').slice(4) + order('odd'), 'this row is too short'],
  ['too long', `x,${notes('x')}${order('odd')}`, 'this row is too long'],
  ['not closed', `${notes('x').replace(/x,$/, '"x"y",')}${order('odd')}`, 'not closed properly'],
  ['in another encoding', notes('x') + order('caf\xE9'), 'this is not UTF-8 text'],
])('a row of a wide file that is %s is reported by its line', async (_what, row, problem) => {
  const reading = read(Buffer.from(around(row), 'latin1'), { mapping });
  await expect(reading).rejects.toThrow(problem);
  await expect(reading).rejects.toThrow('the-file:202');
});
