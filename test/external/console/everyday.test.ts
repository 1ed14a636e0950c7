import { expect, onTestFinished, test } from 'vitest';
import { prune } from '../../../dist/index.js';
import { Home } from '../../../dist/store/home.js';
import { DESKTOP, downloaded, expectOnScreen, expectSound, follow, PHONE, press, sees, settled } from './browser.js';
import { FEBRUARY, JANUARY, servedShop } from './site.js';

const runs = { pruned: '', february: '' };
const site = servedShop(async (site) => {
  runs.pruned = await site.reconcile({ ...JANUARY, cutoff: '2026-01-15' });
  await site.reconcile(JANUARY);
  // Without a first day, the run has a notice that suggests one.
  runs.february = await site.reconcile({ ...FEBRUARY, from: undefined });
  await prune({ home: site.home, keepLast: 2 });
});

const LOOKS = [
  { ...DESKTOP, colorScheme: 'light' },
  { ...PHONE, colorScheme: 'dark' },
] as const;

test.each(LOOKS)('every page is sound at $viewport.width px, $colorScheme', async (look) => {
  const page = await site.open('/', look);
  await sees(page, 'give the setting "The books begin on"');
  await expectOnScreen(page.getByLabel('New breaks').locator('td.amount'));
  await expectSound(page);
  for (const name of ['Breaks', 'Bank', 'Settlement', 'Close', 'Tables', 'Compare', 'Query', 'Audit', 'Runs']) {
    await follow(page, name);
    await page.getByRole('heading', { name, level: 1 }).waitFor();
    expect((await page.request.get(page.url())).status()).toBe(200);
    await expectSound(page);
  }
  for (const path of [`/runs/${runs.february}`, '/tables?table=matches', '/new', '/no-such-page']) {
    await page.goto(site.url + path);
    await expectSound(page);
  }
});

test('paging goes on at the top of the rows, and Back returns to the row that was left', async () => {
  const page = await site.open('/tables');
  const position = () => page.evaluate(() => scrollY);
  await press(page, 'Next');
  await sees(page, '51–100 of');
  expect((await page.locator('tbody tr').first().boundingBox())?.y).toBeGreaterThan(0);

  const link = page.locator('tbody tr').nth(45).getByRole('link');
  await link.scrollIntoViewIfNeeded();
  const left = await position();
  expect(left).toBeGreaterThan(500);
  await link.click();
  await sees(page, 'Timeline');
  expect(await position()).toBe(0);
  await page.goBack();
  await expect.poll(position).toBe(left);
});

test('in a short window the sidebar scrolls, and signing out while offline says that it failed', async () => {
  const page = await site.open('/tables', { viewport: { width: 1280, height: 320 } });
  await settled(page);
  await page.context().setOffline(true);
  await press(page, 'Sign out');
  expect(await page.locator('.side').evaluate((side) => side.scrollTop)).toBeGreaterThan(0);
  await page.getByRole('alert').getByText('you are still signed in').waitFor();

  await page.context().setOffline(false);
  await press(page, 'Sign out');
  await page.getByLabel('Access token').waitFor();
  await expectSound(page);
});

test("a query's error keeps its alignment, and its whole result can be downloaded", async () => {
  const page = await site.open('/query');
  await page.getByLabel('SQL').fill('SELECT order_id, nonesuch FROM orders');
  await press(page, 'Run query');
  const error = page.getByRole('alert').locator('pre');
  const lines = (await error.innerText()).split('\n');
  const pointer = lines.findIndex((line) => line.includes('^'));
  expect(lines[pointer]?.indexOf('^')).toBe(lines[pointer - 1]?.indexOf('nonesuch'));
  expect(await error.evaluate((pre) => getComputedStyle(pre).fontFamily)).toContain('monospace');

  await page.getByLabel('SQL').fill(`SELECT range AS n, '=1+1' AS "a, b" FROM range(1500)`);
  await press(page, 'Run query');
  await sees(page, 'The first 1,000 rows');
  await page.getByLabel('SQL').fill('SELECT 1');
  const csv = (await downloaded(page, 'Download all rows as CSV')).trimEnd().split('\n');
  expect([csv[0], csv.at(-1), csv.length]).toEqual(['n,"a, b"', "1499,'=1+1", 1501]);
});

test('Verify tells of a prune, and that a kept seal was found', async () => {
  const page = await site.open('/audit');
  await page.getByLabel('A seal that you kept').fill(await page.locator('.seal').innerText());
  await press(page, 'Verify');
  await sees(page, 'Your seal was found');
  await sees(page, `Pruned, with only the seal left: 1 run (${runs.pruned})`);
  expect(await page.getByText('nothing has been altered').count()).toBe(0);
  await expectSound(page);
});

test('a step that was cancelled says so', async () => {
  const home = await Home.open(site.home);
  onTestFinished(() => home.close());
  const run = home.runs.start({ job: 'normalize', cwd: site.cwd, inputs: [], settings: {}, full: false }, 'direct');
  home.steps.begin({ run, name: 'manifest' });
  const page = await site.open(`/runs/${run}`);
  await press(page, 'Cancel');
  await page.locator('.node.cancelled').getByText('Cancelled').waitFor();
  expect(await page.getByText('Failed').count()).toBe(0);
  await expectSound(page);
});
