import { join } from 'node:path';
import { line } from '../compare.mjs';
import { firstRun, generate, reconcileArgs, remove } from '../processes.mjs';

const card = (job) => (input, options) => {
  generate('generate-card', input, { rows: options.size * 500_000, seed: options.seed });
  return ['card', job, '--input', input, '--dataset', 'skywalker'];
};

/** Each writes its input at a size, and gives its arguments. */
const JOBS = {
  'Reconcile 10M orders': (input, { size, seed }) =>
    reconcileArgs(input, generate('generate', input, { orders: size * 1_000_000, seed })),
  'Normalize 2M records': (input, { size, seed }) => {
    generate('generate-events', input, { records: size * 200_000, seed });
    return ['normalize', '--input', input];
  },
  'Card lag, 5M rows': card('lag'),
  'Card redate, 5M rows': card('redate'),
};

/** Each job on ten times the input, once. A speed of 0.10× is growth in proportion. */
export default function* growth({ folder, seed, scaled }) {
  const input = join(folder, 'input');
  const scale = scaled(1000) / 1000;
  for (const [name, prepare] of Object.entries(JOBS)) {
    const [small, large] = [1, 10].map((times) => {
      remove(input);
      return firstRun(folder, prepare(input, { size: times * scale, seed }));
    });
    yield line(name, [large], 'a tenth of it', [small]);
  }
}
