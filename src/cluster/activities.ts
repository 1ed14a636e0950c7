import type { StepContext } from '../steps/step.js';
import type { Home } from '../store/home.js';
import type { HomeSteps } from './messages.js';

/** The bookkeeping around shared work. Every home's worker has it, but only its first use loads the S3 client. */
export function createHomeSteps(home: Home, signal: () => AbortSignal): HomeSteps {
  const contextOf = (run: string): StepContext => ({ home, run: home.runs.get(run), signal: signal() });
  return {
    placeOrder: async (run, folder, call) => (await import('./home-side.js')).placeOrder(contextOf(run), folder, call),
    takeReceipt: async (run, receipt) => (await import('./home-side.js')).takeReceipt(contextOf(run), receipt),
  };
}
