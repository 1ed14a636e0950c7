import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { line } from '../normalize/events.js';
import { daybookJson } from '../support/daybook.js';
import { scratchFolder } from '../support/scratch.js';

const DESCRIBE = `
import json, pyarrow.parquet as pq
tables = {name: pq.read_table(f"out/{name}") for name in ("orders", "lines", "rejects")}
print(json.dumps({
    name: {"types": ", ".join(f"{field.name} {field.type}" for field in table.schema), "rows": table.to_pylist()}
    for name, table in tables.items()
}))`;

const ORIGIN = 'source_id string, source_sha256 string, line_number int64';
const EVIDENCE = 'raw_record_base64 string, raw_json string';
const TYPES = {
  orders: `${ORIGIN}, order_id string, customer_id string, currency string, item_count int64, gross_minor int64, ${EVIDENCE}`,
  lines: `${ORIGIN}, order_id string, line_id string, sku string, quantity int64, unit_price_minor int64, gross_minor int64`,
  rejects: `${ORIGIN}, ${EVIDENCE}, reasons list<element: string>`,
};

async function readByPyarrow(content: string | Buffer) {
  const cwd = scratchFolder({ 'events.jsonl': content });
  await daybookJson(['normalize', '--input', 'events.jsonl', '--output-dir', 'out'], { cwd });
  const tables = JSON.parse(execFileSync('python3', ['-c', DESCRIBE], { cwd, encoding: 'utf8' }));
  for (const [name, types] of Object.entries(TYPES)) expect(tables[name].types).toBe(types);
  return tables;
}

test('pyarrow reads the datasets with their types', async () => {
  const { orders, lines, rejects } = await readByPyarrow(Buffer.concat([Buffer.from(line('A')), Buffer.of(0xff)]));
  expect(orders.rows).toMatchObject([{ order_id: 'A', gross_minor: 2400, raw_json: line('A') }]);
  expect(lines.rows).toMatchObject([{ line_number: 1, sku: 'MUG', quantity: 2 }]);
  expect(rejects.rows).toMatchObject([{ raw_record_base64: '/w==', raw_json: null, reasons: ['invalid_utf8'] }]);
});

test('empty datasets are typed too', async () => {
  expect(Object.values(await readByPyarrow('')).map(({ rows }) => rows)).toEqual([[], [], []]);
});
