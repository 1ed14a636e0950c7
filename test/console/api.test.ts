import { expect, test } from 'vitest';
import { showRun } from '../../dist/index.js';
import { shop, startServe } from '../serve/support.js';
import { capturesCsv, ordersCsv } from '../support/shop.js';
import { apiAt, bearer, send, TOKEN } from './support.js';

const ENDLESS = { sql: 'SELECT count(*) FROM range(1000000000000) WHERE range % 7 = 9' };

test('the API goes from uploaded files to a result, its breaks and its proof', async () => {
  const { cwd, home } = shop();
  const { url, events, stop } = await startServe(cwd, { DAYBOOK_TEMPORAL_UI: 'http://localhost:8233' });
  const { api, refusal, finished } = apiAt(url);
  expect((await api('/today')).jobs).toMatchObject([{ title: 'daily', result: null }]);

  const orders = await api('/uploads?name=a[1].csv', ordersCsv('o1,USD,1250', '=cmd(),USD,999999999999'));
  const captures = await api('/uploads?name=a[1].csv', capturesCsv('c1,o1,USD,1250'));
  expect(await api(`/uploads/${orders.id}`)).toMatchObject({ records: 2, problem: null });
  const files = [{ id: orders.id }, { id: captures.id, role: 'captures' }];
  const { run } = await api('/runs', { files, cutoff: '2026-02-01' });
  const report = await finished(run);
  expect(report.files.map(({ name }: { name: string }) => name).sort()).toEqual(['(1) a[1].csv', 'a[1].csv']);
  expect(report.temporalLink).toMatch(new RegExp(`^http://localhost:8233/namespaces/.*${run}`));
  expect(report.seal).toBe((await showRun(run, { home })).seal);

  const page = await api(`/runs/${run}/tables/exceptions?where.reason=invalid_id`);
  expect(page.rows).toEqual([expect.arrayContaining(['=cmd()', 'USD', '999999999999'])]);
  expect((await api('/runs/latest/search?text=C1')).hits).toMatchObject([{ id: 'c1' }]);
  expect((await api(`/runs/${run}/explain?id=o1`)).timeline).toMatchObject([
    { record_id: 'c1', line: 2 },
    { record_id: 'o1', line: 2 },
  ]);

  const csv = await send(url, `/api/runs/${run}/breaks/download`);
  expect(csv.text).toContain("order:=cmd(),invalid_id,'=cmd(),,USD,9999999999.99,999999999999,");
  expect((await send(url, `/api/runs/${run}/breaks/download?search=none`)).text).toMatch(/^id,kind,.*\n$/);
  expect((await send(url, `/api/runs/${run}/tables/orders/download`)).text).toContain('o1,USD,1250,1250');
  expect((await send(url, `/api/runs/${run}/report`)).text).toContain(report.seal);
  expect((await send(url, `/api/runs/${run}/bundle`)).text).toMatch(/^PK/);

  const acceptance = { ids: ['order:=cmd()'], reason: 'A test order', by: 'finance' };
  expect(await refusal(`/runs/${run}/acceptances`, { ...acceptance, reason: ' ' })).toBe('400 bad_option');
  const { ids, ...decider } = acceptance;
  const { lastDecision } = await api(`/runs/${run}/breaks`);
  await api(`/runs/${run}/notes`, { ids, assignee: 'sales', by: 'sales' });
  expect(await api(`/runs/${run}/breaks?assignee=sales`)).toMatchObject({ matching: 1, assignees: ['sales'] });
  expect(await refusal(`/runs/${run}/acceptances`, { ...acceptance, lastDecision })).toBe('409 already_decided');
  await api(`/runs/${run}/acceptances`, { ...decider, filter: { kind: ['invalid_id'] }, count: 1, account: 'Tests' });
  await api(`/runs/${run}/undos`, acceptance);
  expect((await api(`/runs/${run}/decisions`)).decisions).toMatchObject([
    { kind: 'note' },
    { kind: 'accept', account: 'Tests', undoneBy: 3 },
    { kind: 'undo' },
  ]);
  await api(`/runs/${run}/acceptances`, acceptance);
  expect((await api(`/runs/${run}/breaks`)).tally).toMatchObject({ open: 0, accepted: 1 });

  const earlier = await api('/runs', { files, cutoff: '2026-01-01' });
  await finished(earlier.run);
  expect(await api(`/compare?before=${earlier.run}&after=${run}`)).toMatchObject({ changedOrders: 1 });
  const [, uploaded] = (await api('/today')).jobs;
  expect(uploaded).toMatchObject({ result: { id: run }, trend: [{ run: earlier.run }, { run }] });
  expect(await api(`/runs/${run}/replay`, {})).toMatchObject({ ok: true, identical: true });
  expect(await api('/verify', { seals: [report.seal] })).toMatchObject({ ok: true });

  expect(await refusal('/runs/ffff')).toBe('404 unknown_run');
  expect(await refusal(`/runs/${run}/tables/nope`)).toBe('404 unknown_table');
  expect(await refusal(`/runs/${run}/tables/orders?sort=nope`)).toBe('400 bad_option');
  expect(await refusal(`/runs/${run}/tables/orders?limit=501`)).toBe('400 bad_request');
  expect(await refusal(`/runs/${run}/cancel`, {})).toBe('409 not_running');
  expect(await refusal('/runs', { files, cutoff: 'soon' })).toMatch(/^400 /);
  expect(await refusal('/runs', { files, cutoff: '2026-02-01', name: 'daily' })).toBe('400 bad_option');
  expect(await refusal('/runs', '{')).toBe('400 bad_request');
  expect(await refusal('/jobs/nope/run', {})).toBe('404 unknown_job');

  const undated = await api(
    '/uploads?name=b.csv',
    ordersCsv('o1,USD,1').replaceAll(/2026-01-\d\dT[\d:]+Z/g, '01/02/2026'),
  );
  const advice = 'Give dateOrder day-first, month-first or year-first.';
  expect((await api(`/uploads/${undated.id}`)).problem).toContain(advice);
  const refused = await api('/runs', { files: [{ id: undated.id }], cutoff: '2026-02-01' });
  expect((await finished(refused.run, 'failed')).failure.fault.remedy).toBe(advice);
  const mistakes: [string, object?][] = [
    ['/runs/ffff'],
    [`/runs/${refused.run}/tables/orders`],
    [`/runs/${run}/explain?id=nope`],
    [`/runs/${run}/breaks?minAgeDays=-1`],
    [`/runs/${run}/retry`, {}],
    [`/runs/${run}/replay`, { cutoff: 'soon' }],
    [`/runs/${run}/acceptances`, { ...acceptance, ids: ['nope'] }],
    [`/runs/${run}/acceptances`, { ...acceptance, by: ' ' }],
    ['/runs', { files, cutoff: '2026-02-01', timezone: 'Mars' }],
    ['/runs', { files, cutoff: '2026-02-01', reading: { inputTimezone: 'Mars' } }],
  ];
  for (const [path, body] of mistakes) {
    const { error } = JSON.parse((await send(url, `/api${path}`, { body })).text);
    expect(`${error.problem} ${error.remedy}`).not.toMatch(/--|"daybook /);
  }
  expect(events('request_failed')).toEqual([]);
  expect(await stop()).toMatchObject({ status: 0 });
});

test('the API matches, rejects and chooses, and the next run takes that in', async () => {
  const { url } = await startServe(shop().cwd);
  const { api, refusal, finished } = apiAt(url);
  const { run } = await api('/demo', {});
  await finished(run);

  const match = { payment: 'ch_14', orders: ['A-1011=35,00'], by: 'sales' };
  expect(await refusal(`/runs/${run}/matches`, { ...match, orders: ['A-1003'] })).toBe('400 other_currency');
  expect(await refusal(`/runs/${run}/rejections`, { payment: 'ch_14' })).toBe('400 nothing_to_reject');
  expect(await api(`/runs/${run}/matches`, match)).toMatchObject({ decision: { kind: 'match', id: 'capture:ch_14' } });
  expect(await refusal(`/runs/${run}/matches`, { ...match, by: 'audit' })).toBe('409 already_decided');
  expect(await refusal(`/runs/${run}/choices`, { record: 'ch_15', version: 3 })).toBe('404 unknown_version');
  await api(`/runs/${run}/choices`, { record: 'ch_15', version: 1, by: 'sales' });
  expect((await api(`/runs/${run}/breaks`)).pending).toHaveLength(2);

  const next = await api('/demo', {});
  await finished(next.run);
  const { pending, breaks } = await api(`/runs/${next.run}/breaks`);
  expect(pending).toEqual([]);
  expect(breaks.filter(({ subject }) => subject === 'ch_14' || subject === 'ch_15')).toEqual([]);
});

test('slow queries are bounded, stall neither a run nor a page, and stop when their caller leaves', async () => {
  const { url } = await startServe(shop().cwd);
  const { api, finished } = apiAt(url);
  const { run } = await api('/demo', {});
  await finished(run);

  const leaving = new AbortController();
  const answered: unknown[] = [];
  const slow = Array.from({ length: 7 }, () =>
    fetch(`${url}/api/runs/${run}/query`, {
      method: 'POST',
      headers: bearer(TOKEN),
      body: JSON.stringify(ENDLESS),
      signal: leaving.signal,
    })
      .then(({ status }) => answered.push(status))
      .catch(() => {}),
  );
  await Promise.race(slow);
  await finished((await api('/jobs/daily/run', { cutoff: '2020-01-02' })).run);
  expect((await api(`/runs/${run}/tables/orders`)).rows.length).toBeGreaterThan(0);
  expect(answered[0]).toBe(429);
  expect(answered.length).toBeLessThan(slow.length);

  leaving.abort();
  const count = () => api(`/runs/${run}/query`, { sql: 'SELECT 6 * 7 AS answer' });
  // Left to run, the four that wait would hold the queue for a minute.
  await expect.poll(count, { timeout: 45_000 }).toMatchObject({ rows: [{ answer: 42 }] });
});
