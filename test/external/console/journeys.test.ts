import { spawn } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { listAcceptances, listRuns, reconcile } from '../../../dist/index.js';
import { scratchFiles, TOKEN } from '../../console/support.js';
import { eventually, shop, startServe } from '../../serve/support.js';
import { daybook, ROOT, startDaybook } from '../../support/daybook.js';
import { scratchFolder, writeFiles } from '../../support/scratch.js';
import { capturesCsv, ordersCsv, RECONCILE, shopFolder } from '../../support/shop.js';
import { blankPage, downloaded, expectSound, follow, press, sees, settled, visit } from './browser.js';
import { visitSignedIn } from './site.js';

const MARKUP = '<img src=x onerror=alert(1)>';

test('a first visit goes from dropped files to a traced order and an accepted break, with markup as text', async () => {
  const cwd = scratchFolder({
    'orders.csv': ordersCsv('o1,USD,1250', `${MARKUP},KWD,1234567`),
    'captures.csv': capturesCsv('c1,o1,USD,1250'),
  });
  const { url } = await startServe(cwd, { DAYBOOK_TOKEN: '' });
  const page = await visit(`${url}/#token=wrong`);
  await sees(page, 'that token is not right');
  await page.goto(`${url}/#token=${readFileSync(join(cwd, '.daybook/token'), 'utf8').trim()}`);
  await sees(page, 'Welcome to daybook');
  await expectSound(page);
  expect(page.url()).toBe(`${url}/`);
  await page.setInputFiles('input[type=file]', [join(cwd, 'orders.csv'), join(cwd, 'captures.csv')]);
  await page.getByRole('cell', { name: 'Payments' }).waitFor();
  await page.locator('[name=cutoff]').fill('2026-02-01T00:00');
  await press(page, 'Run');
  await page.getByRole('status').getByText('Completed').waitFor();
  await sees(page, 'as of 1 Feb 2026, 00:00 Europe/Berlin');
  await expect.poll(() => scratchFiles(cwd, '.csv')).toEqual([]);

  await page.keyboard.press('/');
  await page.keyboard.type('O1');
  await page.keyboard.press('Enter');
  await sees(page, 'captures.csv, line 2');
  await sees(page, 'c1,o1,USD,1250,2026-01-05T10:00:00Z');
  await page.reload();
  await sees(page, 'Order o1');

  await follow(page, 'Today');
  await follow(page, '1 open break to review');
  await sees(page, '1,234.567');
  await follow(page, MARKUP);
  await sees(page, `${MARKUP},KWD,1234567`);
  expect(await page.locator('main img').count()).toBe(0);
  await page.goBack();
  expect(await downloaded(page, 'Download CSV')).toContain(`order:${MARKUP},invalid_id`);

  await press(page, 'Assign');
  await page.getByLabel('Assignee').fill('sales');
  await page.getByLabel('Your name').fill('finance');
  await page.keyboard.press('Enter');
  await sees(page, 'Assigned to sales.');
  await page.getByRole('dialog').waitFor({ state: 'detached' });

  await press(page, 'Accept');
  await page.getByLabel('Reason').fill('<b>A test order</b>');
  await page.getByLabel('Your name').fill('finance');
  await page.keyboard.press('Enter');
  await sees(page, 'Go on to the close');
  await follow(page, 'Accepted 1');
  await sees(page, '<b>A test order</b>');
  expect(await listAcceptances({ home: join(cwd, '.daybook') })).toMatchObject([{ by: 'finance' }]);
  await follow(page, 'Today');
  await sees(page, 'No open breaks');

  await follow(page, 'New run');
  await press(page, 'Run the demo');
  await page.getByRole('status').getByText('Completed').waitFor();
  await follow(page, 'Tables');
  await page.getByLabel('Search this table').fill('a-1002');
  await sees(page, '1–1 of 1');
  await follow(page, 'Audit');
  await press(page, 'Replay');
  await sees(page, 'Identical');
  await press(page, 'Verify');
  await sees(page, 'Intact');
});

test("a file in the user's own layout is mapped in the page, and its break is accepted from its story", async () => {
  const cwd = scratchFolder({ 'sales.csv': 'Order No,Total,Date,Clerk\n1001,12.50,01/02/2026,K2\n' });
  const page = await visitSignedIn(cwd);
  await page.setInputFiles('input[type=file]', join(cwd, 'sales.csv'));
  await sees(page, 'Still to choose: Currency.');
  await page.getByLabel('Or one currency for all rows').fill('eur');
  await page.keyboard.press('Tab');
  await sees(page, 'Give "Date order" day-first, month-first or year-first.');
  await page.getByRole('combobox', { name: 'Date order' }).selectOption('day-first');
  await press(page, 'Read it as orders');
  await page.locator('[name=cutoff]').fill('2026-03-01T00:00');
  await press(page, 'Run');
  await page.getByRole('status').getByText('Completed').waitFor();

  await follow(page, 'Breaks');
  await follow(page, '#1001');
  // The date states no zone, so it is midnight in the run's, which is the browser's.
  await sees(page, 'Posted 2026-02-01 00:00:00 Europe/Berlin');
  await press(page, 'Accept');
  await page.getByLabel('Reason').fill('Paid in cash');
  await page.getByLabel('Your name').fill('finance');
  await page.keyboard.press('Enter');
  await page.locator('.break-card').getByText('Paid in cash').waitFor();
  await expectSound(page);
  await page.keyboard.press('u');
  await page.getByRole('button', { name: 'Accept', exact: true }).waitFor();
});

test('a failed run shows its cause, and is retried', async () => {
  const cwd = shopFolder();
  // The run starts, and then finds a file in the way of its results.
  const onStart = () => writeFiles(cwd, { 'out/notes.txt': 'mine' });
  const options = { cwd, home: join(cwd, '.daybook'), orders: 'orders.csv', cutoff: '2026-02-01', out: 'out', onStart };
  await expect(reconcile(options)).rejects.toThrow('notes.txt');

  const page = await visitSignedIn(cwd);
  await follow(page, 'See the run');
  await page.getByRole('alert').getByText('notes.txt').waitFor();
  await page.locator('.node.failed').getByText('Publish').waitFor();
  rmSync(join(cwd, 'out'), { recursive: true });
  await press(page, 'Retry');
  await page.getByRole('status').getByText('Completed').waitFor();
  expect(readFileSync(join(cwd, 'out/orders.csv'), 'utf8')).toContain('o2,JPY,900');
});

test('a run of another process is watched and cancelled, and a retry straight afterwards completes', async () => {
  const cwd = shopFolder();
  const page = await visitSignedIn(cwd, '/runs');
  // The process stands still once its run has begun, and so learns of the cancellation only after the retry.
  const program = `
    const { reconcile } = await import(${JSON.stringify(join(ROOT, 'dist/index.js'))});
    const onStart = () => require('node:fs').readFileSync(0);
    await reconcile({ home: '.daybook', orders: 'orders.csv', cutoff: '2026-02-01', engine: 'direct', onStart });`;
  const other = spawn(process.execPath, ['-e', `(async () => {${program}})()`], { cwd });
  onTestFinished(() => void other.kill());

  await page.getByRole('row', { name: 'Running' }).getByRole('link').click();
  await page.getByRole('status').getByText('Running').waitFor();
  await expectSound(page);
  await press(page, 'Cancel');
  await press(page, 'Retry');
  await page.getByRole('status').getByText('Cancelled').waitFor({ state: 'detached' });
  other.stdin.end();
  await page.getByRole('status').getByText('Completed').waitFor();
});

test('Run now, pressed in two tabs, gives one run', async () => {
  const { cwd, home } = shop();
  const page = await visitSignedIn(cwd);
  await settled(page);
  const other = await visit(`${page.url()}#token=${TOKEN}`);
  await settled(other);
  await Promise.all([page, other].map((each) => press(each, 'Run now')));
  for (const each of [page, other]) await each.getByRole('status').getByText('Completed').waitFor();
  expect(other.url()).toBe(page.url());
  expect(await listRuns({ home })).toHaveLength(1);
});

test('on another address a browser needs a token, an auditor changes nothing, and other sites are refused', async () => {
  const cwd = shopFolder();
  const serve = ['serve', '--host', '0.0.0.0', '--port', '0'];
  await daybook(RECONCILE, { cwd });
  expect(await daybook(serve, { cwd })).toMatchObject({ status: 2 });
  const { child, output, done } = startDaybook(serve, {
    cwd,
    env: { DAYBOOK_TOKEN: 'may-do-everything', DAYBOOK_READ_TOKEN: 'may-only-look-around' },
  });
  onTestFinished(async () => void (child.kill() && (await done)));
  const port = await eventually(() => /"url":"[^"]*:(\d+)"/.exec(output.stderr)?.[1] ?? Promise.reject(output.stderr));

  const page = await visit(`http://localhost:${port}/breaks`);
  async function signIn(token: string) {
    await page.getByLabel('Access token').fill(token);
    await press(page, 'Sign in');
  }
  const statusOf = (path: string, body?: string) =>
    page.evaluate(
      ([to, text]) => fetch(`${to}`, { method: 'POST', body: text }).then(({ status }) => status),
      [path, body],
    );
  await signIn('wrong');
  await sees(page, 'that token is not right');
  await signIn('may-only-look-around');
  await page.getByRole('link', { name: 'o2', exact: true }).waitFor();
  expect(await page.getByRole('button', { name: /^Accept/ }).count()).toBe(0);
  expect(await statusOf('/api/demo')).toBe(403);

  await follow(page, 'Query');
  await page.getByLabel('SQL').fill(`FROM read_csv('${join(cwd, 'orders.csv')}')`);
  await press(page, 'Run query');
  await page.getByRole('alert').waitFor();
  expect(await page.getByRole('table').count()).toBe(0);
  expect(await statusOf('/api/runs/latest/query', ' '.repeat(2 * 1024 ** 2))).toBe(413);

  await press(page, 'Sign out');
  await signIn('may-do-everything');
  await follow(page, 'Runs');
  await follow(page, 'New run');
  await page.locator('.drop').evaluate((zone) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File(Array(257).fill(new Blob([new Uint8Array(1024 ** 2)])), 'big.csv'));
    zone.dispatchEvent(new DragEvent('drop', { dataTransfer }));
  });
  await sees(page, 'big.csv is larger than 256 MiB');

  const other = await blankPage();
  expect((await other.goto(`http://other.example:${port}/healthz`))?.status()).toBe(403);
  await other.goto('about:blank');
  const target = `http://localhost:${port}/api/demo`;
  await other.setContent(`<form method="post" action="${target}"><button>Send</button></form>`);
  await press(other, 'Send');
  await sees(other, 'foreign_origin');
});
