import { formatMoney } from '../formats/currencies.js';
import type { RunReport } from '../library/report.js';
import type { BreakSummary } from '../results/breaks/stored.js';
import type { NamedJob } from './config/load.js';
import type { DayOutcome } from './run-day.js';
import { postWebhook } from './webhook.js';

interface Alert {
  kind: NamedJob['notify'][number];
  text: string;
}

export interface Delivery {
  kind: Alert['kind'];
  /** Why it was not delivered. It never holds the URL. */
  problem: string | undefined;
}

const DEFAULT_VARIABLE = 'DAYBOOK_WEBHOOK_URL';
const MAX_DETAIL_CHARACTERS = 2000;
const MAX_ID_CHARACTERS = 100;

/** What a person should hear about a day. */
function alertsFor({ job, day, status, problem, report }: DayOutcome): Alert[] {
  const detail = (problem ?? '').slice(0, MAX_DETAIL_CHARACTERS);
  const again = `daybook run ${job} --cutoff ${day}`;
  const alerts: Alert[] = [];
  if (status === 'failed') {
    alerts.push({ kind: 'failed', text: `${job} failed for ${day}.\n${detail}\nOnce it is put right: ${again}` });
  }
  if (status === 'missed') {
    alerts.push({ kind: 'feed', text: `${job} did not run for ${day}.\n${detail}\nOnce it is there: ${again}` });
  }
  if (status === 'silent') {
    const text = `${job} ran for ${day}, but its result may be incomplete.\n${detail}\nOnce it is back: ${again}`;
    alerts.push({ kind: 'feed', text });
  }
  const breaks = report && describeNewBreaks(report);
  if (breaks) alerts.push({ kind: 'breaks', text: `${job} has, for ${day}, ${breaks}` });
  return alerts;
}

function describeNewBreaks({ id, summary }: RunReport): string | undefined {
  const { breaks } = summary as { breaks?: BreakSummary };
  if (!breaks?.new) return undefined;
  const largest = breaks.largestNew.map(({ kind, subject, currency, amount }) => {
    const money = currency && amount ? ` ${formatMoney(BigInt(amount), currency)} ${currency}` : '';
    return `- ${subject.replace(/\s+/g, ' ').slice(0, MAX_ID_CHARACTERS)}: ${kind}${money}`;
  });
  const count = `${breaks.new} new ${breaks.new === 1 ? 'break' : 'breaks'} (${breaks.open} open in all).`;
  return [count, ...largest, `To list them: daybook breaks ${id} --change new`].join('\n');
}

/** Posts the day's alerts to the job's webhook, if it has one. It never throws. */
export async function sendAlerts(job: NamedJob, outcome: DayOutcome, signal?: AbortSignal): Promise<Delivery[]> {
  const variable = job.webhookEnv ?? DEFAULT_VARIABLE;
  const url = process.env[variable]?.trim();
  if (!url && job.webhookEnv === undefined) return [];

  const { day, cutoff, status, run } = outcome;
  const deliveries: Delivery[] = [];
  for (const { kind, text } of alertsFor(outcome)) {
    if (!job.notify.includes(kind)) continue;
    const message = { text: `daybook: ${text}`, facts: { alert: kind, job: job.name, day, cutoff, status, run } };
    deliveries.push({ kind, problem: url ? await postWebhook(url, message, signal) : `${variable} is not set` });
  }
  return deliveries;
}
