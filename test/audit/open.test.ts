import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import * as daybook from '../../dist/index.js';
import { ROOT } from '../support/daybook.js';
import { scratchFolder } from '../support/scratch.js';
import { demoHome, inHome, tamper } from './homes.js';
import { entriesOf, withNewChecksums, zipOf } from './zips.js';

const { acceptBreaks, bundle, explain, listBreaks, listDecisions, open, query, replay, verify } = daybook;

const newHome = () => join(scratchFolder(), 'opened');

/** Two cutoffs, with a decision before the last run and one after it, and a decision of another job between them. */
async function decidedBundle() {
  const { cwd, home, run } = await demoHome('2026-01-20');
  await acceptBreaks(['capture:ch_15'], { home, reason: 'goodwill', by: 'finance', account: 'Goodwill' });
  const january = await run('2026-02-01');
  await run('2026-02-01', { name: 'other' });
  await acceptBreaks(['order:A-1010'], { home, reason: 'private to the other job', by: 'sales', job: 'other' });
  await acceptBreaks(['order:A-1010'], { home, reason: 'paid in cash', by: 'sales', run: january.id });
  const made = await bundle(january.id, { home, out: join(cwd, 'january.zip') });
  return { cwd, home, january, ...made, entries: await entriesOf(made.file) };
}

test('a bundle shows who accepted what, and its home answers as the original did and changes nothing', async () => {
  const { cwd, home: original, january, file, entries, newestSeal } = await decidedBundle();
  expect(String(entries['results/breaks.csv'])).toMatch(/order:A-1010,.*accepted.*sales,paid in cash/);
  expect(String(entries['results/decisions.csv'])).toMatch(/1,accept,capture:ch_15,finance,.*goodwill.*\n3,accept/);
  expect(Object.values(entries).join()).not.toContain('private to the other job');

  const answers = async (home: string) => [
    await listBreaks({ home, run: january.id }),
    await listDecisions({ home, run: january.id }),
    await explain('A-1010', { home, run: january.id }),
    await query('FROM breaks', { home, run: january.id }),
    await daybook.sample({ home, run: january.id, size: 3, seed: 1 }),
  ];
  const expected = await answers(original);
  expect(expected[0].comparedWith).toBe('2026-01-20T00:00:00Z');
  rmSync(original, { recursive: true });

  const home = newHome();
  const opened = await open(file, { home, seal: january.seal });
  expect(opened).toMatchObject({
    run: { id: january.id },
    seal: newestSeal,
    decisions: 2,
    otherDecisions: 1,
    unvouched: 1,
  });
  expect(await answers(home)).toEqual(expected);
  expect((await replay('latest', { home })).ok).toBe(true);

  const openBreak = expected[0].breaks[0].id;
  const changes = {
    accept: () => acceptBreaks([openBreak], { home, reason: 'why not', by: 'me' }),
    note: () => daybook.noteBreaks([openBreak], { home, text: 'hello', by: 'me' }),
    undo: () => daybook.undoDecisions(['decision:1'], { home, reason: 'no', by: 'me' }),
    run: () => daybook.reconcile({ cwd, home, orders: 'orders.csv', cutoff: '2026-03-01' }),
    prune: () => daybook.prune({ home, keepLast: 1 }),
    bundle: () => bundle('latest', { home, out: join(cwd, 'again.zip') }),
  };
  for (const [name, change] of Object.entries(changes)) {
    await expect(change(), name).rejects.toThrow('opened from the bundle january.zip, and cannot be changed');
  }
  await expect(open(file, { home })).rejects.toMatchObject({ code: 'output_in_use' });
  expect(await verify({ home, seals: [january.seal] })).toMatchObject({ ok: true, seal: newestSeal });

  tamper(home, "DELETE FROM decisions WHERE position = 3; UPDATE runs SET version = '9'");
  expect((await verify({ home })).damage.map(({ kind }) => kind)).toEqual(['run', 'decision']);
}, 120_000);

test('a changed bundle is refused, even under new checksums, and leaves nothing behind', async () => {
  const { entries } = await decidedBundle();
  const edited = (name: string, from: string | RegExp, to: string) => {
    const content = String(entries[name]).replace(from, to);
    expect(content).not.toBe(String(entries[name]));
    return { ...entries, [name]: content };
  };
  const part = Object.keys(entries).find((name) => name.startsWith('history/'));
  const [, ...laterDecisions] = JSON.parse(entries['decisions.json']);
  const forgeries = [
    [edited('decisions.json', 'paid in cash', 'paid by card'), 'decision 3 in decisions.json does not match'],
    [{ ...entries, 'decisions.json': JSON.stringify(laterDecisions) }, 'rests on is missing'],
    [edited('history.json', /open\\":\d+/, 'open\\":0'), 'history.json does not match the seal'],
    [{ ...entries, [part]: 'PAR1' }, 'history.json does not match the seal'],
    [edited('results/breaks.csv', /order:A-1010.*\n/, ''), 'do not follow from its evidence: breaks'],
    [edited('results/decisions.csv', 'finance', 'someone'), 'do not follow from its evidence: decisions'],
    [edited('evidence/1-orders.csv', '22500', '20000'), 'the evidence for orders.csv'],
    [{ ...entries, 'chain.json': JSON.stringify(JSON.parse(entries['chain.json']).slice(1)) }, 'not one chain'],
  ];
  const folder = scratchFolder();
  for (const [forged, problem] of forgeries) {
    const refused = open(await zipOf(withNewChecksums(forged)), { home: join(folder, 'opened') });
    await expect(refused).rejects.toMatchObject({ code: 'bundle_altered', message: expect.stringContaining(problem) });
  }
  const wrongSeal = open(await zipOf(entries), { home: join(folder, 'opened'), seal: 'f'.repeat(64) });
  await expect(wrongSeal).rejects.toMatchObject({ code: 'seal_unconnected' });
  expect(readdirSync(folder)).toEqual([]);
}, 120_000);

test('breaks that were hidden before the run was sealed are found', async () => {
  const { cwd, home, runs } = await demoHome('2026-01-06', '2026-02-01');
  const [early, late] = runs.map(({ id }) => id);
  tamper(
    home,
    `UPDATE run_steps SET checkpoint = (SELECT checkpoint FROM run_steps WHERE run = '${early}' AND name = 'breaks')
     WHERE run = '${late}' AND name = 'breaks'`,
  );
  await inHome(home, ({ store, runSeals }) => store.transaction(() => runSeals.seal(late)));
  const { file } = await bundle(late, { home, out: join(cwd, 'january.zip') });
  await expect(open(file, { home: newHome() })).rejects.toThrow(
    'the sealed breaks are not those that the evidence gives',
  );
});

test("a bundle in 0.1.0's format opens with no decisions, unless today's rules give other rows", async () => {
  const outdated = open(join(ROOT, 'test/fixtures/store-1/bundle.zip'), { home: newHome() });
  await expect(outdated).rejects.toMatchObject({ code: 'bundle_outdated' });

  const { entries } = await decidedBundle();
  const kept = Object.entries(entries).filter(([name]) => !/history|decisions|breaks|chain/.test(name));
  const run = JSON.stringify({ ...JSON.parse(entries['run.json']), format: 1 });
  const home = newHome();
  const opened = await open(await zipOf(withNewChecksums({ ...Object.fromEntries(kept), 'run.json': run })), { home });
  expect([opened.decisions, (await verify({ home })).ok]).toEqual([null, true]);
  expect((await listBreaks({ home })).tally).toMatchObject({ accepted: 0, persisting: 0 });
});
