export { combineCardInputs } from '../card/steps/combine.js';
export { adjustForLag, learnLagCurve } from '../card/steps/lag.js';
export { parseCardFiles } from '../card/steps/parse.js';
export { adjustDates, spreadCardDebits } from '../card/steps/redate.js';
