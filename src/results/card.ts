const pending = (): never => {
  throw new Error('Not built yet.');
};
export const cardLagResults = { outcome: pending, output: pending };
export const cardRedateResults = cardLagResults;
