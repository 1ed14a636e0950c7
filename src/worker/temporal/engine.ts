export const runOnTemporal = (_assignment: unknown): never => {
  throw new Error('Not built yet.');
};
