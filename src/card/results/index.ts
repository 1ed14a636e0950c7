export { type CardLagSummary, cardLagResults } from './lag.js';
export { type CardRedateSummary, cardRedateResults } from './redate.js';
