// Writes two months of an invented shop's downloads to DIR/jan and DIR/feb, and what really happened to DIR/truth.
// The same arguments give the same bytes. The mix of cases is an assumption, and the truth is model-labelled.
//
//   node bench/shop/make.mjs DIR [--country uk|nl|us] [--seed 1] [--orders 3000]

import { parseArgs } from 'node:util';
import { MONTHS } from './calendar.mjs';
import { COUNTRIES, makeShop, reconcileArguments } from './shop.mjs';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    country: { type: 'string', default: 'uk' },
    seed: { type: 'string', default: '1' },
    orders: { type: 'string', default: '3000' },
  },
});
if (positionals.length !== 1) {
  console.error(`usage: make.mjs DIR [--country ${COUNTRIES.join('|')}] [--seed N] [--orders N]`);
  process.exit(2);
}

const [directory] = positionals;
makeShop(directory, { country: values.country, seed: Number(values.seed), orders: Number(values.orders) });
for (const month of Object.keys(MONTHS)) {
  console.log(`daybook ${reconcileArguments(directory, values.country, month).join(' ')}`);
  console.log(`node bench/shop/score.mjs ${directory} ${month} -- daybook`);
}
