export const cardLag = (): never => {
  throw new Error('Not built yet.');
};
export const cardRedate = cardLag;
