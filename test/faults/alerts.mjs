// A named job that owes an alert from yesterday, and has a new break today.
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { listJobs, runNamedJob } from '../../dist/index.js';

const CONFIG = 'jobs:\n  daily: { job: reconcile, orders: orders.csv, webhookEnv: FAULT_WEBHOOK }\n';
const ORDERS = `order_id,currency,amount_minor,posted_at,received_at
YESTERDAY,USD,100,2026-01-01T10:00:00Z,2026-01-01T10:00:00Z
TODAY,USD,200,2026-01-02T10:00:00Z,2026-01-02T10:00:00Z
`;

const heard = new Set();
let isRefusing = false;

const webhook = createServer(async (request, response) => {
  // A sender that is killed leaves its request unfinished.
  const body = Buffer.concat(await request.toArray().catch(() => [])).toString();
  if (!isRefusing) for (const [, order] of body.matchAll(/- (\w+): /g)) heard.add(order);
  response.writeHead(isRefusing ? 404 : 200, { connection: 'close' }).end();
});
await once(webhook.listen(0, '127.0.0.1').unref(), 'listening');
process.env.FAULT_WEBHOOK = `http://127.0.0.1:${webhook.address().port}/`;

const placeIn = (folder) => ({ config: join(folder, 'daybook.yaml'), home: join(folder, 'home') });
const runAt = (folder, cutoff) => runNamedJob('daily', { ...placeIn(folder), cutoff, engine: 'direct' });

export const alerts = {
  async prepare(folder) {
    writeFileSync(join(folder, 'daybook.yaml'), CONFIG);
    writeFileSync(join(folder, 'orders.csv'), ORDERS);
    isRefusing = true;
    await runAt(folder, '2026-01-02');
    isRefusing = false;
  },
  reset: () => heard.clear(),
  args: ['run', 'daily', '--cutoff', '2026-01-03'],
  run: (folder) => runAt(folder, '2026-01-03'),
  /** Nobody repeats an unattended day, and a repeat would raise its alert afresh. So the next day must make up for it. */
  async carryOn(folder) {
    await runAt(folder, '2026-01-04');
    const [{ undeliveredAlerts }] = await listJobs(placeIn(folder));
    if (undeliveredAlerts.length > 0) throw new Error('an alert is still owed');
  },
  result: () => [...heard].sort(),
};
