// The command keeps its compiled code beside itself.
import { execFileSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { MAIN } from './support/daybook.js';
import { scratchFolder } from './support/scratch.js';

const printing = (word: string) => `console.log(${JSON.stringify(word)});`;

function installed(word: string) {
  const folder = join(scratchFolder({ 'command/bundle.js': printing(word) }), 'command');
  cpSync(MAIN, join(folder, 'main.js'));
  return {
    bundle: join(folder, 'bundle.js'),
    run: () => execFileSync(process.execPath, [join(folder, 'main.js')], { encoding: 'utf8' }).trim(),
    cache: () => join(folder, readdirSync(folder).find((name) => name.endsWith('.cache')) ?? 'none'),
  };
}

test('compiled code is kept once, and not used for another source of the same length', () => {
  const { bundle, run, cache } = installed('old');
  expect(run()).toBe('old');
  const { mtimeMs } = statSync(cache());
  expect(run()).toBe('old');
  expect(statSync(cache()).mtimeMs).toBe(mtimeMs);

  writeFileSync(bundle, printing('new'));
  expect(run()).toBe('new');
});

test('compiled code that is damaged or empty is not run', () => {
  const { run, cache } = installed('right');
  run();
  const kept = readFileSync(cache(), 'latin1');
  expect(kept).toContain('right');
  for (const damaged of [kept.replace('right', 'wrong'), '']) {
    writeFileSync(cache(), damaged, 'latin1');
    expect(run()).toBe('right');
  }
});
