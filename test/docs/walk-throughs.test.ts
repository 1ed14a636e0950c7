import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { filesIn } from '../close/support.js';
import { MAIN } from '../support/daybook.js';
import { read, sandbox, WALK_THROUGHS } from './sandbox.js';

const TUTORIAL = 'docs/tutorial.md';
const env = {
  PATH: process.env.PATH,
  DAYBOOK_ENGINE: 'direct',
  DAYBOOK_USER: 'controller',
  NODE: process.execPath,
  MAIN,
};

/** Runs a page's commands in a shell, checks that they print what it shows, and gives the folder in which they ran. */
async function follow(page: string) {
  const cwd = sandbox();
  const blocks = [...read(page).matchAll(/^```(sh|text)\n(.*?)^```/gms)];
  expect(blocks.filter(([, language]) => language === 'text')).toHaveLength(WALK_THROUGHS[page]);

  let printed = '';
  for (const [, language, text] of blocks) {
    if (language === 'text') {
      expect(printed).toContain(text);
    } else {
      const script = `daybook() { "$NODE" "$MAIN" "$@"; }\n${text}`;
      printed = (await promisify(execFile)('sh', ['-ec', script], { cwd, env })).stdout;
    }
  }
  return cwd;
}

test("the tutorial's commands run in a shell, and print and write what it says", async () => {
  const cwd = await follow(TUTORIAL);
  expect(filesIn(join(cwd, 'january-again'))).toEqual(filesIn(join(cwd, 'january')));
  expect(filesIn(join(cwd, 'february'))['corrections.csv']).toMatch(
    /#1010.*late_file.*next-downloads\/stripe-itemized.csv,2\n/,
  );
});

test.each(Object.keys(WALK_THROUGHS).filter((page) => page !== TUTORIAL))(
  'the commands in %s run in a shell, and print what it shows',
  follow,
);
