import { isUtf8 } from 'node:buffer';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Validator } from '../../dist/normalize/rules/validator.js';
import { line } from './events.js';

// For a longer search: FUZZ_RUNS=500000 FUZZ_SEED=7 npx vitest run test/normalize/validator
const search = { numRuns: Number(process.env.FUZZ_RUNS ?? 3000), seed: Number(process.env.FUZZ_SEED ?? 1) };

/** Judges a record between neighbours that would complete it if the validator read too far. */
function judge(record: string | Buffer) {
  const validator = new Validator(Buffer.concat([Buffer.from('{"'), Buffer.from(record), Buffer.from('1"}]}')]));
  const verdict = validator.judge(2, 2 + Buffer.byteLength(record), false);
  if (verdict.reasons.length > 0) return { reasons: verdict.reasons };
  const { tokens } = validator;
  const text = (token: number) => tokens.bytes.toString('utf8', tokens.start(token), tokens.end(token));
  return {
    header: [verdict.orderId, verdict.customerId, verdict.currency].map(text),
    items: verdict.items.map((item) => [text(item.lineId), text(item.sku), item.quantity, item.unitPriceMinor]),
  };
}

const STRING_OR_NUMBER = /"(?:[^"\\]|\\.)*"|-?\d[\d.eE+-]*/g;
const isObject = (value) => typeof value === 'object' && value !== null && !Array.isArray(value);
const isId = (value) => typeof value === 'string' && /^[A-Za-z0-9][\w-]{0,63}$/.test(value);
const isBetween = (value, min, max) => Number.isInteger(value) && value >= min && value <= max;
const failing = (checks) => Object.keys(checks).filter((reason) => !checks[reason]);

function membersIn(value) {
  if (typeof value !== 'object' || value === null) return 0;
  return Object.values(value).reduce(
    (sum, child) => sum + membersIn(child),
    isObject(value) ? Object.keys(value).length : 0,
  );
}

function itemReasons(items) {
  if (items === undefined) return ['missing_items'];
  if (items === null) return ['null_items'];
  if (!Array.isArray(items)) return ['items_not_array'];
  if (items.length > 100) return ['item_count_limit'];
  const reasonsOf = (item, earlier) =>
    failing({
      invalid_line_id: isId(item.line_id),
      invalid_sku: isId(item.sku),
      duplicate_line_id: !isId(item.line_id) || earlier.every((other) => other?.line_id !== item.line_id),
      invalid_quantity: isBetween(item.quantity, 1, 1e6),
      invalid_unit_price_minor: isBetween(item.unit_price_minor, 0, 1e9),
    });
  return items.flatMap((item, index) =>
    (isObject(item) ? reasonsOf(item, items.slice(0, index)) : ['not_object']).map((name) => `items[${index}].${name}`),
  );
}

/** The contract on top of `JSON.parse`, for text that it accepts. */
function reference(text: string) {
  const numbers = (text.match(STRING_OR_NUMBER) ?? []).filter((token) => !token.startsWith('"'));
  const faults = failing({
    duplicate_json_member: text.replace(STRING_OR_NUMBER, '').split(':').length - 1 === membersIn(JSON.parse(text)),
    numeric_representation_limit: !numbers.some((token) => /^-?\d{4301,}$|e[+-]?0*[1-9]\d{18}/i.test(token)),
  });
  if (faults.length > 0) return { reasons: [expect.toBeOneOf(faults)] };

  // `JSON.parse` would take 1.0 for an integer.
  const event = JSON.parse(text.replace(STRING_OR_NUMBER, (token) => (/^[^"].*[.eE]/.test(token) ? '0.5' : token)));
  if (!isObject(event)) return { reasons: ['top_level_not_object'] };
  const header = failing({
    unsupported_schema_version: event.schema_version === 1,
    invalid_order_id: isId(event.order_id),
    invalid_customer_id: isId(event.customer_id),
    unsupported_currency: ['USD', 'GBP'].includes(event.currency),
  });
  const reasons = [...header, ...itemReasons(event.items)];
  if (reasons.length > 0) return { reasons };
  const items = event.items.map((item) => [item.line_id, item.sku, item.quantity, Math.abs(item.unit_price_minor)]);
  items.sort(([left], [right]) => (left < right ? -1 : 1));
  return { header: [event.order_id, event.customer_id, event.currency], items };
}

function expectedOf(record: Buffer) {
  if (!isUtf8(record)) return { reasons: ['invalid_utf8'] };
  try {
    JSON.parse(record.toString());
  } catch {
    return { reasons: [expect.stringMatching(/json|^empty_record$|^numeric_representation_limit$/)] };
  }
  return reference(record.toString());
}

const mostly = (usual) => fc.oneof({ arbitrary: usual, weight: 30 }, fc.jsonValue({ maxDepth: 1 }));
const id = mostly(fc.stringMatching(/^[AaL1][\w-]{0,2}$/));
const item = fc.record({
  line_id: id,
  sku: id,
  quantity: mostly(fc.integer({ min: 1, max: 1e6 })),
  unit_price_minor: mostly(fc.integer({ min: 0, max: 1e9 })),
});
const event = fc.record({
  schema_version: mostly(fc.constant(1)),
  order_id: id,
  customer_id: id,
  currency: mostly(fc.constantFrom('USD', 'GBP')),
  items: mostly(fc.array(mostly(item), { maxLength: 5 })),
  extra: fc.jsonValue({ maxDepth: 3, stringUnit: 'binary' }),
});

const SCRAPS = [
  ...'{}[]":,\\ \t\r-+.01eE/\u00a0\ufeff\0',
  ...['.0', 'e0', 'e1000000000000000000', 'NaN', '-Infinity', 'true', 'null', '\\u0041', '\\ud83d', '\\n', '\\u00'],
  ...['"sku":1,', '"\\u0073ku":1,', '"extra":{},', '"\\ud800":1,', '"\\ud801":1,', '{},', '[[', ']]'],
];
const edit = fc.record({
  at: fc.noBias(fc.nat()),
  // Most edits inside a token only break it. Between tokens they reach the later rules.
  betweenTokens: fc.boolean(),
  remove: fc.constantFrom(0, 0, 0, 1, 2, 9),
  insert: fc.oneof({ arbitrary: fc.constantFrom('', ...SCRAPS), weight: 9 }, fc.uint8Array({ maxLength: 3 })),
});

function edited(record: Buffer, { at, betweenTokens, remove, insert }) {
  const gaps = [...record.toString('latin1').matchAll(/(?<=[{[,:])|(?=[,}])/g)].map((gap) => gap.index);
  const start = betweenTokens ? (gaps[at % gaps.length] ?? 0) : at % (record.length + 1);
  return Buffer.concat([record.subarray(0, start), Buffer.from(insert), record.subarray(start + remove)]);
}

test('a mutated record gets the verdict that JSON.parse and the contract give it', { timeout: 0 }, () => {
  const seen = new Set();
  const agrees = fc.property(event, fc.array(edit, { maxLength: 3 }), (value, edits) => {
    const record = edits.reduce(edited, Buffer.from(JSON.stringify(value)));
    const verdict = judge(record);
    expect(verdict).toEqual(expectedOf(record));
    seen.add(verdict.reasons?.[0] ?? 'valid');
  });
  fc.assert(agrees, search);
  const reached = ['valid', 'malformed_json', 'duplicate_json_member', 'nonfinite_json_number', 'invalid_utf8'];
  expect([...seen]).toEqual(expect.arrayContaining(reached));
});

test('escaping any characters of its strings leaves a verdict as it was', { timeout: 0 }, () => {
  const escaped = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  const agrees = fc.property(event, fc.integer({ min: 1, max: 4 }), (value, every) => {
    const respell = (text: string) =>
      text
        .split('')
        .map((unit, index) => (index % every && unit < '\ud800' ? JSON.stringify(unit).slice(1, -1) : escaped(unit)));
    const plain = JSON.stringify(value);
    const respelled = plain.replace(/"(?:[^"\\]|\\.)*"/g, (token) => `"${respell(JSON.parse(token)).join('')}"`);
    expect(judge(respelled)).toEqual(judge(plain));
  });
  fc.assert(agrees, { ...search, numRuns: search.numRuns / 10 });
});

const withExtra = (extra: string) => line('A').replace(/}\n$/, `,"extra":${extra}}`);

test('nesting is limited only by the size of a record', () => {
  expect(judge(withExtra(`${'['.repeat(32_000)}${']'.repeat(32_000)}`))).toEqual(judge(line('A')));
  expect(judge(withExtra(`${'{"a":'.repeat(10_000)}1${'}'.repeat(10_000)}`))).toEqual(judge(line('A')));
  expect(judge('['.repeat(65_536))).toEqual({ reasons: ['malformed_json'] });
});

test('a repeated name is found among thousands', () => {
  const members = Array.from({ length: 5000 }, (_, index) => `"k${index}":0`).join();
  expect(judge(withExtra(`{${members}}`))).toEqual(judge(line('A')));
  expect(judge(withExtra(`{${members},"\\u006b77":0}`))).toEqual({ reasons: ['duplicate_json_member'] });
});
