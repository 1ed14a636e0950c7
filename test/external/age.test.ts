import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bundle, open, replay } from '../../dist/index.js';
import { demoHome, flipByte } from '../audit/homes.js';
import { daybook, ROOT } from '../support/daybook.js';

const PASSPHRASE = 'correct hörse';

/** Runs a command on a terminal of its own, and types the passphrase whenever it is asked for one. */
async function typing(command: string, cwd: string) {
  const child = spawn('script', ['--quiet', '--return', '--command', command, '/dev/null'], { cwd });
  let [shown, answered] = ['', 0];
  child.stdout.on('data', (chunk) => {
    shown += chunk;
    const asked = shown.match(/passphrase[^\n]*: |again: /gi)?.length ?? 0;
    // age turns the echo off just after it asks.
    for (; answered < asked; answered++) setTimeout(() => child.stdin.write(`${PASSPHRASE}\n`), 300);
  });
  const [status] = await once(child, 'close');
  return { status, shown };
}

async function plainBundle() {
  const { cwd, home, run } = await demoHome();
  // Random text does not shrink, so the zip spans several of age's chunks of 64 KiB.
  const orders = Array.from(
    { length: 3000 },
    () => `${crypto.randomUUID()},USD,1,2026-01-02T00:00:00Z,2026-01-02T00:00:00Z\n`,
  );
  writeFileSync(join(cwd, 'orders.csv'), orders.join(''), { flag: 'a' });
  await run('2026-02-01');
  const { file, bytes } = await bundle('latest', { home, out: join(cwd, 'plain.zip') });
  expect(bytes).toBeGreaterThan(3 * 65_536);
  return { cwd, home, zip: readFileSync(file) };
}

test('age and daybook decrypt what the other encrypted for a key', async () => {
  const { cwd, home, zip } = await plainBundle();
  const run = (program: string, ...args: string[]) => execFileSync(program, args, { cwd, stdio: 'pipe' });
  const [first, second] = ['first', 'second', 'stranger'].map((name) => {
    run('age-keygen', '-o', name);
    return String(run('age-keygen', '-y', name)).trim();
  });

  const made = await daybook(['bundle', 'latest', '--out', 'ours.age', '--recipient', first, '--recipient', second], {
    cwd,
  });
  expect([made.status, made.stderr]).toEqual([0, '']);
  for (const key of ['first', 'second']) expect(run('age', '-d', '-i', key, 'ours.age').equals(zip)).toBe(true);

  run('age', '-r', first, '-o', 'theirs.age', 'plain.zip');
  expect((await daybook(['open', 'theirs.age', '--identity', 'first', '--home', 'opened'], { cwd })).status).toBe(0);

  const [theirs, identity] = [join(cwd, 'theirs.age'), join(cwd, 'first')];
  await expect(replay(theirs)).rejects.toThrow('encrypted for the holder of a key');
  await expect(replay(theirs, { identity: join(cwd, 'stranger') })).rejects.toThrow('not encrypted for the key in');
  flipByte(theirs);
  await expect(replay(theirs, { identity })).rejects.toThrow('damaged, cut short or changed');
  writeFileSync(theirs, readFileSync(join(cwd, 'ours.age')).subarray(0, -20));
  await expect(replay(theirs, { identity })).rejects.toThrow('damaged, cut short or changed');

  const secret = /AGE-SECRET.*/.exec(readFileSync(identity, 'utf8'))[0];
  const refusal = await bundle('latest', { home, out: join(cwd, 'x.age'), recipients: [secret] }).catch(String);
  expect(refusal).toContain('not a public key');
  expect(refusal).not.toContain(secret);
}, 120_000);

test('the same with a passphrase, which comes from a prompt or the environment', async () => {
  const { cwd, zip } = await plainBundle();
  const command = `'${process.execPath}' '${join(ROOT, 'dist/command/main.js')}'`;
  const made = await typing(`${command} bundle latest --home .daybook --out ours.zip.age`, cwd);
  expect(made).toMatchObject({ status: 0, shown: expect.not.stringContaining(PASSPHRASE) });
  expect((await typing('age -d -o back.zip ours.zip.age', cwd)).status).toBe(0);
  expect(readFileSync(join(cwd, 'back.zip')).equals(zip)).toBe(true);

  expect((await typing('age -p -o theirs.age plain.zip', cwd)).status).toBe(0);
  const replayed = await daybook(['replay', 'theirs.age'], { cwd, env: { DAYBOOK_PASSPHRASE: PASSPHRASE } });
  expect(replayed.stdout).toContain('replays exactly');
  const wrong = open(join(cwd, 'theirs.age'), { home: join(cwd, 'opened'), passphrase: 'wrong' });
  await expect(wrong).rejects.toThrow('the passphrase is not right');

  const unasked = await daybook(['bundle', 'latest', '--out', 'none.zip', '--encrypt'], { cwd });
  expect([unasked.status, existsSync(join(cwd, 'none.zip'))]).toEqual([2, false]);
  expect(unasked.stderr).toContain('DAYBOOK_PASSPHRASE');
}, 120_000);
