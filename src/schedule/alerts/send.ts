import { discreetMessage } from '../../core/failure.js';
import type { ExecuteOptions } from '../../runs/execute.js';
import type { Home } from '../../store/home.js';
import { waitForLock } from '../../store/locks.js';
import { hasResult, JobDays } from '../days.js';
import { announceRuns } from './announce.js';
import { type OwedAlert, OwedAlerts, webhookIn } from './owed.js';
import type { Message } from './payloads.js';
import { postWebhook } from './webhook.js';
import { type AlertKind, digestText } from './wording.js';

export interface Delivery {
  kind: AlertKind;
  day: string;
  /** Why it was not delivered. It never holds the URL. */
  problem: string | undefined;
}

/** The alerts that one message delivers: usually one. The message is about the last of them. */
type Group = [...OwedAlert[], OwedAlert];

/** Of each kind. The older ones share a message, so that a long outage or backfill does not flood the channel. */
const MOST_SENT_SINGLY = 10;

const lastOf = (group: Group): OwedAlert => group.at(-1) as OwedAlert;

/** Posts all that a job owes, oldest first. What the webhook does not take stays owed. */
export async function sendOwedAlerts(home: Home, job: string, signal?: AbortSignal): Promise<Delivery[]> {
  announceRuns(home, job);
  const owed = new OwedAlerts(home, job);
  const settings = owed.settings();
  if (!settings) return [];
  const url = webhookIn(settings.variable);
  if ((!url && !settings.hasWebhook) || owed.list().length === 0) return [];

  // Without it, a command and the service would both send each alert.
  const lock = await waitForLock(home.lockPath(`alerts-${job}`), 'exclusive', signal);
  try {
    const deliveries: Delivery[] = [];
    let outage = url ? undefined : `${settings.variable} is not set`;
    for (const group of inGroups(owed.list())) {
      if (signal?.aborted) break;
      const refusal = outage ? undefined : await postWebhook(url as string, messageOf(home, job, group), signal);
      if (refusal && !refusal.isOfThisMessage) outage = refusal.problem;
      const problem = outage ?? refusal?.problem;
      if (problem) owed.markUndelivered(group, problem);
      else owed.remove(group);
      const { kind, day } = lastOf(group);
      deliveries.push({ kind, day, problem });
    }
    return deliveries;
  } finally {
    lock.release();
  }
}

/** For a command, which says what is still owed. It never throws, because an alert must not fail a run. */
export async function sendAndTell(home: Home, job: string, { signal, onNotice }: ExecuteOptions): Promise<void> {
  try {
    for (const { kind, day, problem } of await sendOwedAlerts(home, job, signal)) {
      if (problem) onNotice?.(`The "${kind}" alert for ${day} was not delivered: ${problem}. It stays owed.`);
    }
  } catch (error) {
    if (!signal?.aborted) onNotice?.(`The alerts of ${job} stay owed: ${discreetMessage(error)}`);
  }
}

function inGroups(alerts: readonly OwedAlert[]): Group[] {
  const groups: OwedAlert[][] = [];
  for (const kind of new Set(alerts.map((alert) => alert.kind))) {
    const ofKind = alerts.filter((alert) => alert.kind === kind);
    groups.push(ofKind.slice(0, -MOST_SENT_SINGLY), ...ofKind.slice(-MOST_SENT_SINGLY).map((alert) => [alert]));
  }
  const filled = groups.filter((group) => group.length > 0) as Group[];
  return filled.sort((one, other) => lastOf(one).id - lastOf(other).id);
}

function messageOf(home: Home, job: string, group: Group): Message {
  const alert = lastOf(group);
  const { id, kind, day, cutoff, status, run, seal } = alert;
  const days = group.map((each) => each.day);
  const lines = [group.length > 1 ? digestText(job, kind, days) : alert.text];
  if (!hasResult(alert) && hasResult(new JobDays(home, job).get(Date.parse(cutoff)))) {
    lines.push(`${day} has had a result since.`);
  }
  if (seal) lines.push(`${hasResult(alert) ? 'Seal' : 'Latest seal'}: ${seal}`);
  const facts = { id: `${home.id}-${id}`, alert: kind, job, day, cutoff, status, run, seal };
  return { text: `daybook: ${lines.join('\n')}`, facts };
}
