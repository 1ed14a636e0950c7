import type { Home } from '../../store/home.js';
import { breakSummary } from '../breaks/stored.js';
import type { CurrencyTotals } from '../rules/summary.js';
import { layerOf } from '../stored/layers.js';

export interface TrendFigures {
  breaks: { open: number; new: number; resolved: number };
  money: CurrencyTotals[];
}

export function trendFigures(home: Home, run: string): TrendFigures {
  const { open, new: added, resolved } = breakSummary(home, run);
  return { breaks: { open, new: added, resolved }, money: layerOf(home, run).facts.tally.money };
}
