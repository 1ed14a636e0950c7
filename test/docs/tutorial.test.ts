import { execFile } from 'node:child_process';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { filesIn } from '../close/support.js';
import { MAIN, ROOT } from '../support/daybook.js';
import { scratchFolder } from '../support/scratch.js';
import { read } from './sandbox.js';

test("the tutorial's commands run in a shell, and print what it shows", async () => {
  const cwd = scratchFolder();
  cpSync(join(ROOT, 'examples/shop'), cwd, { recursive: true });
  const env = {
    PATH: process.env.PATH,
    DAYBOOK_ENGINE: 'direct',
    DAYBOOK_USER: 'controller',
    NODE: process.execPath,
    MAIN,
  };
  const blocks = [...read('docs/tutorial.md').matchAll(/^```(sh|text)\n(.*?)^```/gms)];
  expect(blocks.filter(([, language]) => language === 'text')).toHaveLength(3);

  let printed = '';
  for (const [, language, text] of blocks) {
    if (language === 'text') {
      expect(printed).toContain(text);
    } else {
      const script = `daybook() { "$NODE" "$MAIN" "$@"; }\n${text}`;
      printed = (await promisify(execFile)('sh', ['-ec', script], { cwd, env })).stdout;
    }
  }
  expect(filesIn(join(cwd, 'january-again'))).toEqual(filesIn(join(cwd, 'january')));
  expect(filesIn(join(cwd, 'february'))['corrections.csv']).toMatch(
    /#1010.*late_file.*next-downloads\/stripe-itemized.csv,2\n/,
  );
});
