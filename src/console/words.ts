import { formatMoney } from '../core/currencies.js';
import { STATUS_TITLES } from '../reconcile/results/status-titles.js';
import type { TitledRun } from '../server/results.js';
import { DEFAULT_JOB, JOBS } from './jobs.js';

export const count = (value: number | string): string => BigInt(value).toLocaleString('en-US');

export const capitalized = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export const money = (minor: string, currency: string): string => formatMoney(BigInt(minor), currency);

/** Such as "12.50 EUR", and nothing if either is unknown. */
export const amountOf = ({ amount, currency }: { amount: string | null; currency: string | null }): string =>
  amount === null || currency === null ? '' : `${money(amount, currency)} ${currency}`;

/** `missing_order` as "Missing order". */
export function words(label: string): string {
  if (Object.hasOwn(STATUS_TITLES, label)) return STATUS_TITLES[label] as string;
  const text = label.replaceAll('_', ' ').replace(/\b(id|json|sku|sha256)\b/g, (word) => word.toUpperCase());
  return capitalized(text.replace(/\bpaypal\b/, 'PayPal'));
}

/** An instant on a zone's clocks, with every digit that it has. The zone is for a heading to state. */
export function exactTime(instant: string, zone: string | null = null): string {
  const date = new Date(instant);
  if (Number.isNaN(date.getTime())) return instant;
  // Sweden writes a time as ISO 8601 does.
  const toTheSecond = date.toLocaleString('sv-SE', { timeZone: zone ?? 'UTC' });
  return toTheSecond + (/\.\d+/.exec(instant)?.[0] ?? '');
}

/** An instant to the minute, with its zone. */
export function time(instant: string, zone: string | null = null): string {
  const timeZone = zone ?? 'UTC';
  const format = new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium', timeStyle: 'short', timeZone });
  const date = new Date(instant);
  return Number.isNaN(date.getTime()) ? instant : `${format.format(date)} ${timeZone}`;
}

export function duration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  return ms < 120_000 ? `${(ms / 1000).toFixed(1)} s` : `${Math.round(ms / 60_000)} min`;
}

export function size(bytes: number): string {
  if (bytes < 1024) return `${bytes} B`;
  return bytes < 1024 ** 2 ? `${(bytes / 1024).toFixed(1)} KiB` : `${(bytes / 1024 ** 2).toFixed(1)} MiB`;
}

export const percent = (share: number): string => `${Math.round(share * 100)}%`;

const TITLE_LENGTH = 32;

/** A job in a list of choices. */
export function jobTitle(title: string, job: TitledRun['job']): string {
  const short = title.length > TITLE_LENGTH ? `${title.slice(0, TITLE_LENGTH)}…` : title;
  return job === DEFAULT_JOB ? short : `${short} (${JOBS[job].title})`;
}

/** A run among those of its job. */
export const runTitle = ({ cutoff, startedAt, timezone, id }: TitledRun): string =>
  `${time(cutoff ?? startedAt, timezone)} · ${id.slice(0, 6)}`;
