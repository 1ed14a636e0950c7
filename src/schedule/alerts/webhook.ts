import { createHmac } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { urlToHttpOptions } from 'node:url';
import { type Message, payloadFor } from './payloads.js';

const ATTEMPTS = 5;
const FIRST_WAIT_MS = 500;
const LONGEST_WAIT_MS = 30_000;
const TIMEOUT_MS = 10_000;
/** The webhook works, but not for this message, so the next one is worth a try. */
const BAD_MESSAGE = [400, 413, 422];

export interface Refusal {
  /** It never holds the URL. */
  problem: string;
  isOfThisMessage?: boolean;
  isFinal?: boolean;
  waitMs?: number;
}

/** Posts a message, and gives the reason if it was not delivered. The URL is a secret. */
export async function postWebhook(url: string, message: Message, signal?: AbortSignal): Promise<Refusal | undefined> {
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
    return { problem: "the webhook's address is not an http or https URL" };
  }
  const payload = payloadFor(new URL(url), message);
  const body = JSON.stringify(payload.body);

  for (let attempt = 1; ; attempt++) {
    const refusal = await post(payload.url.href, body, signal);
    if (!refusal || refusal.isFinal || attempt === ATTEMPTS || signal?.aborted) return refusal;
    const waitMs = Math.min(refusal.waitMs || FIRST_WAIT_MS * 2 ** (attempt - 1), LONGEST_WAIT_MS);
    await sleep(waitMs, undefined, { signal }).catch(() => {});
  }
}

function requestOf(address: string, body: string): Request {
  const headers: Record<string, string> = { 'content-type': 'application/json' };
  const secret = process.env.DAYBOOK_WEBHOOK_SECRET;
  if (secret) headers['x-daybook-signature'] = `sha256=${createHmac('sha256', secret).update(body).digest('hex')}`;
  // fetch refuses a URL with a password in it.
  const { auth } = urlToHttpOptions(new URL(address));
  if (auth) headers.authorization = `Basic ${Buffer.from(auth).toString('base64')}`;
  const url = Object.assign(new URL(address), { username: '', password: '' });
  return new Request(url, { method: 'POST', headers, body, redirect: 'manual' });
}

async function post(url: string, body: string, stop: AbortSignal | undefined): Promise<Refusal | undefined> {
  const timeout = AbortSignal.timeout(TIMEOUT_MS);
  try {
    const signal = stop ? AbortSignal.any([stop, timeout]) : timeout;
    const response = await fetch(requestOf(url, body), { signal });
    await response.body?.cancel();
    const { ok, status } = response;
    if (ok) return undefined;
    const isFinal = status < 500 && status !== 408 && status !== 429;
    return {
      problem: `the webhook answered ${status}`,
      isOfThisMessage: BAD_MESSAGE.includes(status),
      isFinal,
      waitMs: Number(response.headers.get('retry-after')) * 1000,
    };
  } catch (error) {
    if (timeout.aborted) return { problem: 'the webhook did not answer in time' };
    // Only the code, because the message may quote the URL.
    const code = (error as { cause?: { code?: string } }).cause?.code;
    return { problem: `the webhook could not be reached${code ? ` (${code})` : ''}` };
  }
}
