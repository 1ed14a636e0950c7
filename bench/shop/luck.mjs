import { dice, letters, pcg } from '../workloads/random.mjs';
import { SECOND } from './calendar.mjs';

export const sum = (items, amountOf) => items.reduce((total, item) => total + amountOf(item), 0);

/** Every draw that the shop needs, from one seed. */
export function luckOf(seed) {
  const { random, below, chance } = dice(pcg(seed));
  const between = (low, high) => low + below(high - low + 1);
  const pick = (items) => items[below(items.length)];

  /** One key of `weights`, each as likely as its value says. */
  function weighted(weights) {
    let left = below(sum(Object.values(weights), Number));
    return Object.keys(weights).find((key) => {
      left -= weights[key];
      return left < 0;
    });
  }

  return {
    random,
    chance,
    between,
    pick,
    weighted,
    delay: (shortest, longest) => between(shortest / SECOND, longest / SECOND) * SECOND,
    letters: (count) => letters(count, below),
    digits: (count) => Array.from({ length: count }, (_, place) => between(place === 0 ? 1 : 0, 9)).join(''),
  };
}
