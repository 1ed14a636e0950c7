export { checkPeriod } from './check.js';
export { closePeriod } from './close.js';
export { listPeriods, reopenPeriod } from './periods.js';
