export { combineCardInputs } from './combine.js';
export { adjustForLag, learnLagCurve } from './lag.js';
export { parseCardFiles } from './parse.js';
export { adjustDates, spreadCardDebits } from './redate.js';
