import { createHmac } from 'node:crypto';
import { expect, test } from 'vitest';
import { postWebhook } from '../../dist/schedule/alerts/webhook.js';
import { daybook } from '../support/daybook.js';
import { writeFiles } from '../support/scratch.js';
import { capturesCsv, ordersCsv } from '../support/shop.js';
import { JANUARY, shop, startWebhook } from './support.js';

const RUN = ['run', 'daily', '--cutoff', '2026-01-25'];

test('a failed run is reported, retried until it is taken, signed, and with file text kept as text', async () => {
  const webhook = await startWebhook(503, 429);
  const { cwd } = shop(['refunds: refunds']);
  writeFiles(cwd, { 'refunds/<!channel> & <a.example|b>.csv': 'refund_id,other\n1,2\n' });
  const env = { DAYBOOK_WEBHOOK_URL: webhook.url, DAYBOOK_WEBHOOK_SECRET: 'key' };
  expect((await daybook(RUN, { cwd, env })).status).toBe(2);

  expect(webhook.requests).toHaveLength(3);
  const [{ body, signature }] = webhook.requests;
  expect(signature).toBe(`sha256=${createHmac('sha256', 'key').update(body).digest('hex')}`);
  const message = JSON.parse(body);
  expect(message).toMatchObject({ mrkdwn: false, daybook: { alert: 'failed', job: 'daily', day: '2026-01-25' } });
  expect(message.text).toContain('&lt;!channel&gt; &amp; &lt;');
  expect(message.text).not.toMatch(/[<>]/);
});

test('an alert that is refused leaves the run as it was, and the URL unsaid', async () => {
  const webhook = await startWebhook(404);
  const { cwd } = shop(['webhookEnv: TEAM_HOOK', 'notify: feed'], JANUARY);
  const { status, stdout, stderr } = await daybook([...RUN, '--json'], { cwd, env: { TEAM_HOOK: webhook.url } });
  expect([status, JSON.parse(stdout).orders]).toEqual([3, 20]);
  expect(webhook.messages()).toMatchObject([{ text: expect.stringContaining('The captures feed is silent') }]);
  expect(stderr).toContain('not delivered: the webhook answered 404');
  expect(stderr).not.toContain('SECRET');
});

test("new breaks are reported once, under the job's policy", async () => {
  const webhook = await startWebhook();
  const { cwd } = shop(['tolerance: {USD: 0.10}', 'failOn: new-breaks']);
  writeFiles(cwd, {
    'orders.csv': ordersCsv('o1,USD,1250', 'o2,USD,900'),
    'captures.csv': capturesCsv('c1,o1,USD,1000', 'c2,o2,USD,895'),
  });
  const env = { DAYBOOK_WEBHOOK_URL: webhook.url };
  expect((await daybook(RUN, { cwd, env })).status).toBe(3);
  expect((await daybook(['run', 'daily', '--cutoff', '2026-01-26'], { cwd, env })).status).toBe(0);
  expect(webhook.messages()).toMatchObject([
    { text: expect.stringMatching(/1 new break .*\n- o1: Paid too little, 2.50 USD\nTo list/) },
  ]);
  expect((await daybook([...RUN, '--fail-on', 'rejects'], { cwd })).status).toBe(2);
});

test('a good day sends nothing', async () => {
  const webhook = await startWebhook();
  const { status } = await daybook(RUN, { cwd: shop().cwd, env: { DAYBOOK_WEBHOOK_URL: webhook.url } });
  expect([status, webhook.requests]).toEqual([0, []]);
});

test('retries are bounded, and a mistyped address is not repeated', async () => {
  const webhook = await startWebhook(...Array(9).fill(500));
  const message = { text: 'hello', facts: {} };
  expect(await postWebhook(webhook.url, message)).toMatchObject({ problem: 'the webhook answered 500' });
  expect(webhook.requests).toHaveLength(5);
  expect(await postWebhook('SECRET', message)).toEqual({
    problem: "the webhook's address is not an http or https URL",
  });
});

test('a password in the address is sent as a login, and a bare mention calls nobody', async () => {
  const webhook = await startWebhook();
  const url = webhook.url.replace('//', '//books:p%40ss@');
  expect(await postWebhook(url, { text: '@channel owes ann@example.com', facts: {} })).toBeUndefined();
  expect(webhook.requests).toMatchObject([{ login: `Basic ${btoa('books:p@ss')}` }]);
  expect(webhook.messages()).toMatchObject([{ text: '@\u200bchannel owes ann@example.com' }]);
});
