import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { backfill, listJobs, prune, reconcile, retryRun, runNamedJob } from '../../dist/index.js';
import { payloadFor } from '../../dist/schedule/alerts/payloads.js';
import { daybook } from '../support/daybook.js';
import { scratchFolder, writeFiles } from '../support/scratch.js';
import { config as configText, feed, inHome, JANUARY, startWebhook } from './support.js';

/** Each day has one order that is never paid. */
function unpaidShop(...lines: string[]) {
  const cwd = scratchFolder({
    'daybook.yaml': configText(...lines),
    'orders.csv': feed('order', JANUARY),
    'captures.csv': feed('capture', []),
  });
  const config = join(cwd, 'daybook.yaml');
  const run = (day: string, more = {}) => runNamedJob('daily', { config, cutoff: `2026-01-${day}`, ...more });
  const undelivered = async () => (await listJobs({ config }))[0].undeliveredAlerts;
  return { cwd, config, home: join(cwd, '.daybook'), run, undelivered };
}

async function useWebhook(...statuses: number[]) {
  const webhook = await startWebhook(...statuses);
  vi.stubEnv('DAYBOOK_WEBHOOK_URL', webhook.url);
  onTestFinished(() => void vi.unstubAllEnvs());
  return { ...webhook, days: () => webhook.messages().map(({ daybook }) => daybook.day.slice(8)) };
}

function cancelledAtOnce() {
  const stop = new AbortController();
  return { signal: stop.signal, onStart: () => stop.abort() };
}

test('a refused alert shows in jobs, outlives its run, and goes out with the next one, with its seal', async () => {
  const webhook = await useWebhook(404);
  const { cwd, home, run, undelivered } = unpaidShop();
  const first = await run('02');
  expect(await undelivered()).toMatchObject([
    { kind: 'breaks', day: '2026-01-02', problem: 'the webhook answered 404' },
  ]);
  expect((await daybook(['jobs'], { cwd })).stdout).toMatch(/daily has 1 undelivered alert, owed since .*answered 404/);

  // A person's shell lacks the URL that cron has.
  vi.stubEnv('DAYBOOK_WEBHOOK_URL', '');
  await run('03');
  await prune({ home, keepLast: 1 });
  expect(await undelivered()).toMatchObject(Array(2).fill({ problem: 'DAYBOOK_WEBHOOK_URL is not set' }));

  vi.stubEnv('DAYBOOK_WEBHOOK_URL', webhook.url);
  await run('04');
  expect([webhook.days(), await undelivered()]).toEqual([['02', '02', '03', '04'], []]);
  const [refused, again] = webhook.messages();
  expect(again).toEqual(refused);
  expect(again.daybook.seal).toBe(first.report?.seal);
  expect(again.text).toMatch(new RegExp(`o2026-01-01: .*\\n.*\\nSeal: ${first.report?.seal}$`));
});

test('an alert about a day without a result has the latest seal, and says if the day was put right since', async () => {
  const webhook = await useWebhook(200, 404);
  const { cwd, run } = unpaidShop();
  const { report } = await run('02');
  writeFiles(cwd, { 'captures.csv': 'nonsense\n1\n' });
  await expect(run('03')).rejects.toThrow('captures.csv');
  writeFiles(cwd, { 'captures.csv': feed('capture', []) });
  await run('03');
  const failed = webhook.messages()[2];
  expect(failed.daybook).toMatchObject({ alert: 'failed', seal: report?.seal });
  expect(failed.text).toContain(`2026-01-03 has had a result since.\nLatest seal: ${report?.seal}`);
});

test('a backfill alerts, and past ten of a kind the older ones share a message', async () => {
  const webhook = await useWebhook();
  const { config, undelivered } = unpaidShop();
  await backfill('daily', { config, from: '2026-01-02', to: '2026-01-14' });
  expect(webhook.days()).toEqual(JANUARY.slice(3, 14).map((day) => day.slice(8)));
  expect(webhook.messages()[0].text).toContain('had 3 earlier "breaks" alerts, for 2026-01-02 to 2026-01-04');
  expect(await undelivered()).toEqual([]);
});

test('whatever completes a run of the job owes its alert, and the retry command sends it', async () => {
  const webhook = await useWebhook();
  const { cwd, home, run, undelivered } = unpaidShop();
  await expect(run('02', cancelledAtOnce())).rejects.toThrow(/cancel/);
  // Neither of these sends, so each leaves the store as a kill just after the run would.
  await retryRun('latest', { home });
  await reconcile({ home, cwd, name: 'daily', orders: 'orders.csv', captures: 'captures.csv', cutoff: '2026-01-03' });
  expect(await undelivered()).toMatchObject([{ day: '2026-01-02', problem: null }, { day: '2026-01-03' }]);

  await expect(run('04', cancelledAtOnce())).rejects.toThrow(/cancel/);
  expect(webhook.days()).toEqual([]);
  expect((await daybook(['retry', 'latest'], { cwd, env: { DAYBOOK_WEBHOOK_URL: webhook.url } })).status).toBe(0);
  expect(webhook.days()).toEqual(['02', '03', '04']);
});

test('a run that is pruned before its alert was written is still told of', async () => {
  const webhook = await useWebhook();
  const { cwd, home, run } = unpaidShop();
  await run('02');
  for (const cutoff of ['2026-01-03', '2026-01-04']) {
    await reconcile({ home, cwd, name: 'daily', orders: 'orders.csv', captures: 'captures.csv', cutoff });
  }
  await prune({ home, keepLast: 1 });
  await run('05');
  expect(webhook.days()).toEqual(['02', '03', '04', '05']);
  expect(webhook.messages()[1].text).toMatch(/may have new breaks for 2026-01-03[\s\S]*Seal: [0-9a-f]{64}/);
});

test('a message that the webhook cannot take holds up no other, and notify can give it up', async () => {
  const webhook = await useWebhook(400, 400);
  const { cwd, run, undelivered } = unpaidShop();
  await run('02');
  await run('03');
  expect([webhook.days(), await undelivered()]).toMatchObject([['02', '02', '03'], [{ day: '2026-01-02' }]]);
  writeFiles(cwd, { 'daybook.yaml': configText('notify: []') });
  await run('04');
  writeFiles(cwd, { 'daybook.yaml': configText() });
  expect([webhook.requests.length, await undelivered()]).toEqual([3, []]);
});

test('a job without a webhook owes nothing, and its first webhook hears of the last week only', async () => {
  const { home, run, undelivered } = unpaidShop();
  await run('02');
  await inHome(home, ({ store }) => store.run('UPDATE owed_alerts SET owed_at = owed_at - 8 * 86400000000'));
  await run('03');
  expect(await undelivered()).toEqual([]);
  const webhook = await useWebhook();
  await run('04');
  expect(webhook.days()).toEqual(['03', '04']);
});

// These only build the request. Nothing is sent.
const MARKUP = { text: '@everyone <@1> ```[pay](x)\u202e\n**b**', facts: { job: 'daily' } };

test("Discord's form is a block of code that mentions nobody and fits", () => {
  const { url, body } = payloadFor(new URL('https://discord.com/api/webhooks/1/token/slack?thread_id=2'), MARKUP);
  expect(url.pathname + url.search).toBe('/api/webhooks/1/token?thread_id=2&wait=true');
  const content = "```\n@everyone <@1> '''[pay](x)\uFFFD\n**b**\n```";
  expect(body).toEqual({ content, allowed_mentions: { parse: [] }, flags: 4 });
  expect(payloadFor(url, { ...MARKUP, text: 'x'.repeat(3000) }).body.content).toHaveLength(2000);
});

test("Teams' form is a card of plain text, and any other address gets Slack's", () => {
  const { body } = payloadFor(new URL('https://prod-1.westeurope.logic.azure.com/workflows/1'), MARKUP);
  const lines = ['@everyone <@1> ```[pay](x)\uFFFD', '**b**'].map((text) => ({ inlines: [{ type: 'TextRun', text }] }));
  const card = {
    contentType: 'application/vnd.microsoft.card.adaptive',
    content: { type: 'AdaptiveCard', body: lines },
  };
  expect(body).toMatchObject({ type: 'message', attachments: [card], daybook: MARKUP.facts });

  const other = payloadFor(new URL('https://notdiscord.com/api/webhooks/1'), MARKUP).body;
  expect(other.text).toBe('@\u200beveryone &lt;@\u200b1&gt; ```[pay]\u200b(x)\uFFFD\n**b**');
  expect(other).not.toHaveProperty('attachments');
});
