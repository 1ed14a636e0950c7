export const demoCardLag = (_flags: unknown): never => {
  throw new Error('Not built yet.');
};
export const demoCardRedate = demoCardLag;
