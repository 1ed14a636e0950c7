export const demoNormalize = (_flags: unknown): never => {
  throw new Error('Not built yet.');
};
