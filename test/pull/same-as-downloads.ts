// Compares a shop that is pulled from the fakes with the same shop read from its downloads.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { loadDownloads, vendorOf } from '../../bench/apis/from-downloads.mjs';
import { ROOT, startDaybook } from '../support/daybook.js';
import { writeFiles } from '../support/scratch.js';
import { at, HOUR, shopJob, vendors } from './support.js';

export interface Shop {
  timezone: string;
  jan: Record<string, string>;
  feb: Record<string, string>;
  /** When January's PayPal download ends, if that is before the month does. */
  paypalEnds?: string;
}

const CUTOFFS = { jan: '2026-02-01', feb: '2026-03-01' };

/** The balance history knows a refund only by its transaction's id. */
const withOneKindOfRefundId = (text: string) => text.replace(/\bre_/g, 'txn_');

async function resultOf(job, cutoff: string) {
  await job.run(cutoff);
  const table = (name: string) => readFileSync(join(job.out, `${name}.csv`), 'utf8').split('\n');
  const breaks = await job.lines('SELECT id, kind, standing, amount_minor FROM breaks');
  return {
    orders: table('orders'),
    deposits: table('deposits'),
    // A download may give the last row's time only to the minute.
    settlement: table('settlement').map((line) => line.replace(/:\d\d(\.\d+)?Z/, '')),
    breaks: breaks.map(withOneKindOfRefundId).sort(),
  };
}

/** Kills `daybook pull` whenever it asks for a second new page, and starts it again. Gives the number of kills. */
async function pullWithKills(job, fake, source: string, env) {
  const answered = new Set<string>();
  for (let kills = 0; ; kills++) {
    const { child, done } = startDaybook(['pull', 'shop', '--source', source], { cwd: job.cwd, env });
    let hasHadPage = false;
    fake.intercept = async ({ url, body }, outgoing) => {
      if (url.pathname.endsWith('token')) return undefined;
      const request = url.href + body;
      if (answered.has(request)) return { status: 400, json: { message: 'This page was sent already.' } };
      if (!hasHadPage) {
        hasHadPage = true;
        answered.add(request);
        return undefined;
      }
      child.kill('SIGKILL');
      await done;
      outgoing.destroy();
      return {};
    };
    const { signal, status, stderr } = await done;
    if (signal) continue;
    fake.intercept = undefined;
    // The fakes' clocks are in the past, so the pull says that it does not reach today.
    expect({ status, stderr }).toEqual({ status: 3, stderr: expect.stringContaining('It reaches only to') });
    expect(kills).toBe(answered.size - 1);
    return kills;
  }
}

/** Closes each month in four jobs: from downloads, from the APIs, from both at once, and with a kill at every page. */
export async function expectSameAsDownloads(shop: Shop, { killedIn }: { killedIn: readonly string[] }) {
  const { fakes, sources, env } = await vendors();
  fakes.shopify.timezone = shop.timezone;
  // Otherwise its month is one page, which leaves no place for a kill.
  fakes.paypal.mostPerPage = 40;
  const used = new Set(Object.values(shop.jan).map(vendorOf));
  const pull = Object.fromEntries(Object.entries(sources).filter(([vendor]) => used.has(vendor)));
  const common = { timezone: shop.timezone, input: 'in', layouts: join(ROOT, 'examples/layouts/cod-remittance.yaml') };
  const downloaded = shopJob(common);
  const [pulled, both, killed] = [1, 2, 3].map(() => shopJob({ ...common, pull }));

  for (const [month, cutoff] of Object.entries(CUTOFFS)) {
    const now = at(cutoff) + 12 * HOUR;
    loadDownloads(fakes, shop[month], now);
    fakes.paypal.lag = month === 'jan' && shop.paypalEnds ? now - at(shop.paypalEnds) : 3 * HOUR;
    const files = Object.entries<string>(shop[month]).map(([name, text]) => [`in/${month}/${name}`, text]);
    for (const job of [downloaded, both]) writeFiles(job.cwd, Object.fromEntries(files));
    for (const job of [pulled, killed])
      writeFiles(job.cwd, Object.fromEntries(files.filter(([, text]) => !vendorOf(text))));

    const expected = await resultOf(downloaded, cutoff);
    expect(expected.orders.length).toBeGreaterThan(200);
    expect(expected.deposits.length).toBeGreaterThan(15);
    expect(expected.breaks.length).toBeGreaterThan(15);
    expect(await resultOf(pulled, cutoff), `${month}, pulled`).toEqual(expected);
    expect(await resultOf(both, cutoff), `${month}, pulled and downloaded`).toEqual(expected);

    if (!killedIn.includes(month)) continue;
    for (const source of Object.keys(pull)) {
      expect(await pullWithKills(killed, fakes[source], source, env)).toBeGreaterThan(0);
    }
    // The run pulls once more, which must not be what brings the records.
    const lastPages = Object.values(fakes).map((fake) => fake.requests.length);
    expect(await resultOf(killed, cutoff), `${month}, killed`).toEqual(expected);
    for (const [index, fake] of Object.values(fakes).entries())
      expect(fake.requests.length - lastPages[index]).toBeLessThan(8);
  }
}
