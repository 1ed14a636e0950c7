import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { alternate, line } from '../compare.mjs';
import { firstRun, generate, MAIN, reconcileArgs } from '../processes.mjs';

const CUTOFF = '2026-01-31T00:00:00Z';

async function urlOf(server) {
  for await (const entry of createInterface(server.stderr)) {
    if (entry.includes('"event":"ready"')) return JSON.parse(entry).url;
  }
  throw new Error('daybook serve did not start');
}

/** What a person waits for in the console, on 1M orders. The target is ten times the speed of a first run. */
export default async function* webConsole({ folder, rounds, seed, scaled }) {
  const [input, home, config] = ['input', 'home', 'daybook.yaml'].map((name) => join(folder, name));
  generate('generate', input, { orders: scaled(1_000_000), seed });
  // Other orders, so that the job that runs meanwhile can reuse nothing.
  generate('generate', join(folder, 'other'), { orders: scaled(1_000_000), seed: seed + 1 });
  const feeds = Object.fromEntries(['orders', 'captures', 'refunds'].map((feed) => [feed, `other/${feed}`]));
  writeFileSync(config, JSON.stringify({ jobs: { other: { job: 'reconcile', ...feeds } } }));
  const { first } = await alternate(rounds, { first: () => firstRun(folder, reconcileArgs(input, CUTOFF)) });

  const args = [MAIN, 'serve', '--home', home, '--config', config, '--port', '0'];
  const server = spawn(process.execPath, args, { stdio: ['ignore', 'ignore', 'pipe'] });
  const exited = once(server, 'exit');
  try {
    const url = await urlOf(server);
    server.stderr.resume();
    async function api(path, options) {
      const start = performance.now();
      const answer = await (await fetch(`${url}/api${path}`, options)).json();
      if (answer.error) throw new Error(`${path}: ${answer.error.problem}`);
      return { answer, seconds: (performance.now() - start) / 1000 };
    }

    const { id, counts } = (await api('/runs/latest')).answer;
    const page = (table, share) => api(`/runs/${id}/tables/${table}?offset=${Math.floor(counts[table] * share)}`);
    yield line('Console: the ledger, before it has been copied', [await page('ledger', 0)], 'first run', first);
    for (const table of Object.keys(counts)) await page(table, 0);
    const orders = (await page('orders', 0.5)).answer.rows.map(([order]) => order);
    let ordersUsed = 0;
    const nextOrder = () => encodeURIComponent(orders[ordersUsed++ % orders.length]);
    const requests = {
      'a page of orders': (round) => page('orders', round / rounds),
      'a deep page of the ledger': (round) => page('ledger', 0.99 - round / 100),
      'a page of breaks': (round) => api(`/runs/${id}/breaks?offset=${50 * round}`),
      'a search': () => api(`/runs/${id}/search?text=${nextOrder()}`),
      "an order's page": () => api(`/runs/${id}/explain?id=${nextOrder()}`),
    };
    for (const [name, times] of Object.entries(await alternate(rounds, requests))) {
      yield line(`Console: ${name}`, times, 'first run', first);
    }

    const { run } = (await api('/jobs/other/run', { method: 'POST', body: JSON.stringify({ cutoff: CUTOFF }) })).answer;
    const meanwhile = await alternate(rounds, requests);
    const outlasted = (await api(`/runs/${run}`)).answer.status === 'running';
    for (const [name, times] of Object.entries(meanwhile)) {
      yield line(
        `Console: ${name}, while a job runs${outlasted ? '' : ' (it ended early)'}`,
        times,
        'first run',
        first,
      );
    }
  } finally {
    server.kill();
    await exited;
  }
}
