const pending = (): never => {
  throw new Error('Not built yet.');
};
export const normalizeResults = { outcome: pending, output: pending };
