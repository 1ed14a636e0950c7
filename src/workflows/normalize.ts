export const normalize = (): never => {
  throw new Error('Not built yet.');
};
