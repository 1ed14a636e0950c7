export const describeNormalization = (): never => {
  throw new Error('Not built yet.');
};
