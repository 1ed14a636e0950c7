import { formatMoney } from '../../core/currencies.js';
import { groupDigits } from '../../core/digits.js';
import { cutoffInZone } from '../../core/time.js';
import type { PopulationItem, PopulationName, Trace } from '../../steps/job-sampling.js';

export interface PopulationTotal {
  currency: string | null;
  items: number;
  net_minor: bigint;
  /** The sum of the amounts without their signs. */
  absolute_minor: bigint;
}

export interface SampledItem extends PopulationItem, Trace {
  /** How many of the picked units of money it holds. In a plain sample, 1. */
  hits: number;
}

export interface Sample {
  run: string;
  seal: string;
  cutoff: string | null;
  timezone: string | null;
  /** What was asked for. There are fewer items if the population is smaller, or if one is hit several times. */
  size: number;
  seed: string;
  /** How it was drawn, in enough words to draw it again without daybook. */
  method: string;
  /** In a weighted sample, the minor units from one pick to the next, rounded down. */
  interval: bigint | null;
  population: { of: PopulationName; description: string; items: number; totals: PopulationTotal[] };
  items: SampledItem[];
  out: string | null;
}

function totalInWords({ currency, items, net_minor, absolute_minor }: PopulationTotal): string {
  if (currency === null) return `${groupDigits(items)} with no currency`;
  const unsigned = net_minor === absolute_minor ? '' : `, or ${formatMoney(absolute_minor, currency)} without signs`;
  return `${groupDigits(items)} in ${currency} (${formatMoney(net_minor, currency)}${unsigned})`;
}

/** The population and the method, as paragraphs for the auditor's file. */
export function statementOf({ run, seal, cutoff, timezone, population, method, interval, items }: Sample): string[] {
  const asOf = cutoff ? `, as of ${cutoffInZone(cutoff, timezone)}` : '';
  const currency = items[0]?.currency ?? '';
  const spacing = interval === null ? '' : ` The interval is ${formatMoney(interval, currency)} ${currency}.`;
  const totals = population.totals.map(totalInWords).join(', ');
  return [
    `Run ${run}${asOf}, with the seal ${seal}.`,
    `The population is ${population.description}. It has ${groupDigits(population.items)} items: ${totals}.`,
    method + spacing,
  ];
}
