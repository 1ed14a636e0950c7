import { join } from 'node:path';
import { runIn } from '../exports/support.js';
import { ROOT } from '../support/daybook.js';
import { scratchFolder } from '../support/scratch.js';

export const example = (name: string) => join(ROOT, 'examples/layouts', `${name}.yaml`);

export const text = (...lines: string[]) => `${lines.join('\n')}\n`;

/** Reconciles files as downloads. Those that end in `.yaml` are layouts, and `bank.csv` is a statement. */
export function runWith(files: Record<string, string | Buffer>, options: Parameters<typeof runIn>[1] = {}) {
  const names = Object.keys(files);
  const layouts = names.filter((name) => name.endsWith('.yaml'));
  const input = names.filter((name) => !layouts.includes(name) && name !== 'bank.csv');
  return runIn(scratchFolder(files), {
    input,
    layouts,
    bank: 'bank.csv' in files ? 'bank.csv' : undefined,
    ...options,
  });
}
