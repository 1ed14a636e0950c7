import { join } from 'node:path';
import { alternate, assertSameRows, line } from '../compare.mjs';
import { bytesIn, firstRun, generate, reconcileArgs } from '../processes.mjs';

/** A 1M-row Stripe itemized report, beside daybook's own CSV, byte for byte. */
export default async function* exports({ folder, rounds, seed, scaled }) {
  const [report, own, out] = ['stripe.csv', 'own', 'out'].map((name) => join(folder, name));
  const reportCutoff = generate('generate-stripe', report, { rows: scaled(1_000_000), seed });
  const ownCutoff = generate('generate', own, { orders: scaled(1_000_000), seed });
  const runs = await alternate(rounds, {
    own: () => firstRun(folder, reconcileArgs(own, ownCutoff)),
    stripe: () => firstRun(folder, ['reconcile', '--input', report, '--cutoff', reportCutoff]),
  });

  await assertSameRows(
    `SELECT sum(total_minor) FROM '${out}/accounting.parquet' WHERE source = 'capture'`,
    `SELECT sum(customer_facing_amount::DECIMAL(18, 2) * if(customer_facing_currency = 'jpy', 1, 100))::HUGEINT
    FROM read_csv('${report}', all_varchar = true) WHERE reporting_category = 'charge'`,
  );
  const perByte = runs.own.map(({ seconds }) => ({ seconds: (seconds * bytesIn(report)) / bytesIn(own) }));
  yield line('Stripe itemized report', runs.stripe, 'as many bytes of own CSV', perByte);
}
