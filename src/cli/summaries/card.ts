export const describeCardLag = (): never => {
  throw new Error('Not built yet.');
};
export const describeCardRedate = describeCardLag;
