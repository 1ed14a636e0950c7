import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { loadMapping } from '../../dist/files/mapping/load.js';
import { mapping } from '../../dist/files/mapping/option.js';
import { scratchFolder } from '../support/scratch.js';
import { csv, HEADER, order, read, TIME } from './support.js';

const TILL = `Receipt;Part;Kind;Day;Clock;Total;Cashier
1001;1;Sale;15.01.2026;14:30;1.250,00;x
1001;2;sale;15.07.2026;14:30;-9,90;y
1002;1;Void;15.01.2026;15:00;n/a;z
`;

const TILL_MAPPING = `
columns:
  capture_id: { join: [Receipt, Part], with: ":" }
  order_id: receipt
  currency: { value: EUR }
  amount: Total
  posted_at: { join: [Day, Clock] }
  received_at: posted_at
where: { Kind: sale }
ignore: [Cashier]
timezone: Europe/Berlin
`;

const mappingFrom = (flag: string, texts: string[]) => mapping.fromFlags(texts, { origin: 'flags', path: [], flag });
const mappingOf = (text: string) => loadMapping(join(scratchFolder({ 'till.yaml': text }), 'till.yaml'));

test('a layout of your own becomes a feed', async () => {
  const found = await read(TILL, { feed: 'capture', mapping: await mappingOf(TILL_MAPPING) });
  expect(found.rows).toEqual([
    ['1001:1', '1001', 'EUR', '125000', '2026-01-15 13:30:00', '2026-01-15 13:30:00'],
    ['1001:2', '1001', 'EUR', '-990', '2026-07-15 12:30:00', '2026-07-15 12:30:00'],
  ]);
  expect([found.unreadable, found.notices]).toEqual([[], [`the mapping's "where" left out 1 of 3 rows`]]);
});

test.each([
  ['flip', ['-5', '7']],
  ['drop', ['5', '7']],
])('sign: %s', async (sign, expected) => {
  expect((await read(csv(order('a', 5), order('b', -7)), { mapping: { sign } })).amounts).toEqual(expected);
});

test('nested JSON, fallbacks, times since 1970 and a negative filter', async () => {
  const content = `{"id":7,"data":{"sum":"12.5","code":"jpy"},"at":1768487400,"test":true}
{"id":8,"data":{"sum":12.5,"code":"usd"},"at":1768487400.5}
{"id":9,"ref":"r9","data":{"sum":300,"code":"jpy"},"at":1768487400,"test":false}`;
  const columns = {
    order_id: { first: ['absent', 'ref', 'id'] },
    currency: { column: 'data', path: 'code' },
    amount: 'data.sum',
    posted_at: 'at',
    received_at: 'at',
  };
  const mapping = { columns, epoch: 'seconds', where: { test: { not: 'true' } } };
  expect((await read(content, { mapping })).rows.map((row) => row.slice(0, 5))).toEqual([
    ['8', null, 'USD', '1250', '2026-01-15 14:30:00.5'],
    ['r9', null, 'JPY', '300', '2026-01-15 14:30:00'],
  ]);
});

test('a JSON number has a decimal point, whatever the strings beside it have', async () => {
  const line = (sum) => JSON.stringify({ order_id: 'a', currency: 'KWD', sum, posted_at: TIME, received_at: TIME });
  const columns = { amount: 'sum' };
  expect((await read(line(1.234), { mapping: { columns } })).amounts).toEqual(['1234']);
  const long = line(0).replace(':0,', ':1234567890123456.789,');
  expect((await read(long, { mapping: { columns } })).amounts).toEqual(['1234567890123456789']);
  const mixed = await read(`${line(1.234)}\n${line('1.234')}`, { mapping: { columns, decimalMark: 'comma' } });
  expect(mixed.amounts).toEqual(['1234', '1234000']);
  await expect(read(line('1,234'), { mapping: { columns } })).rejects.toThrow('--decimal-mark');
});

describe('normalized order events', () => {
  const event = JSON.stringify({ meta: { at: TIME } });
  const files = [
    `order_id,currency,gross_minor,item_count,raw_json\na,USD,5,1,"${event.replaceAll('"', '""')}"\n`,
    JSON.stringify({ order_id: 'a', currency: 'USD', gross_minor: 5, item_count: 1, raw_json: event }),
  ];

  test.each(files)('are an orders feed once their time is named: %#', async (content) => {
    await expect(read(content)).rejects.toThrow('--orders-mapping posted_at=raw_json.FIELD');
    await expect(read(content, { mapping: { columns: { posted_at: 'raw_json.at' } } })).rejects.toThrow(
      'no record has',
    );
    const { rows } = await read(content, { mapping: { columns: { posted_at: 'raw_json.meta.at' } } });
    expect(rows).toEqual([['a', null, 'USD', '5', '2026-01-15 10:00:00', '2026-01-15 10:00:00']]);
  });
});

test.each([
  [`${HEADER},Sales Rep\n${order('a', 1250)},x\n`, 'unknown column "Sales Rep"'],
  [`Order No,Date,Total,Currency,Note,Shop\na,${TIME},12.50,USD,x,y\n`, 'no "order_id" column'],
])('the mapping that an error shows fixes it: %#', async (content, problem) => {
  const { message } = await read(content).catch((error) => error);
  expect(message).toContain(`the-file:1: ${problem}`);
  const settings = [...message.matchAll(/--orders-mapping (?:'(.*)'|(\S+))/g)].map((match) => match[1] ?? match[2]);
  const { rows } = await read(content, { mapping: await loadMapping(mappingFrom('--orders-mapping', settings)) });
  expect(rows).toEqual([['a', null, 'USD', '1250', '2026-01-15 10:00:00', '2026-01-15 10:00:00']]);
});

test('flags spell the same mapping as a file', async () => {
  const flags = ['amount=Net Total', 'currency:=007', 'where.Kind!=void,test', 'ignore=A', 'ignore=B', 'sign=flip'];
  const file =
    'columns: {amount: Net Total, currency: {value: 007}}\nwhere: {Kind: {not: [void, test]}}\nignore: [A, B]\nsign: flip';
  expect(await loadMapping(mappingFrom('--mapping', flags))).toEqual(await mappingOf(file));
  expect(mappingFrom('--mapping', ['maps/a=b.yaml'])).toBe('maps/a=b.yaml');
});

test.each([
  ['colums: {}', /till.yaml: .*"colums"/],
  ['sign: minus', /sign: /],
  ['columns: {amount: {col: x}}', /columns.amount: expected a column's name/],
  ['timezone: Berlin', /"Berlin"/],
  ['columns: [', /cannot read this mapping/],
])('a bad mapping is refused: %s', async (text, message) => {
  await expect(mappingOf(text)).rejects.toThrow(message);
});

test('a field that the feed lacks, or a column that the file lacks, is named', async () => {
  const content = csv(order('a'));
  await expect(read(content, { mapping: { columns: { total: 'x' } } })).rejects.toThrow('sets "total"');
  await expect(read(content, { mapping: { columns: { amount: 'Sum' } } })).rejects.toThrow('no "Sum" column');
  await expect(read(content, { mapping: { where: { Kind: 'a' } } })).rejects.toThrow('no "Kind" column');
});
