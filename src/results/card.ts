export { type CardLagSummary, cardLagResults } from './card/lag.js';
export { type CardRedateSummary, cardRedateResults } from './card/redate.js';
