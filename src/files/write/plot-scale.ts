const STEPS = [1, 2, 5, 10];
const INTERVALS = 5;

/** Round values that span zero and all the given ones. */
export function ticksFor(values: readonly number[]): number[] {
  const low = values.reduce((least, value) => Math.min(least, value), 0);
  const high = values.reduce((most, value) => Math.max(most, value), 0);
  if (low === high) return [0, 1];
  // Counts get whole steps.
  const rough = Math.max((high - low) / INTERVALS, values.every(Number.isInteger) ? 1 : 0);
  const magnitude = 10 ** Math.floor(Math.log10(rough));
  const step = magnitude * (STEPS.find((candidate) => candidate * magnitude >= rough) ?? 10);
  const [first, last] = [Math.floor(low / step), Math.ceil(high / step)];
  return Array.from({ length: last - first + 1 }, (_, index) => Number(((first + index) * step).toPrecision(12)));
}

/** Such as `250`, `12.5K` or `3M`, whatever the locale. */
export const shortNumber = (value: number): string =>
  value.toLocaleString('en-US', { notation: 'compact', maximumSignificantDigits: 4 });
