// Usage: node udsv_peer.mjs FILE
// Streams a bank's CSV and prints the sum of its amounts.
import { createReadStream } from 'node:fs';
import { inferSchema, initParser } from 'udsv';

const AMOUNT_COLUMN = 4;
let parser;
let sum = 0;
const add = (row) => {
  sum += Number(row[AMOUNT_COLUMN].replace(',', ''));
};
for await (const chunk of createReadStream(process.argv[2], 'utf8')) {
  parser ??= initParser(inferSchema(chunk));
  parser.chunk(chunk, parser.stringArrs, add);
}
parser.end();
console.log(sum);
