export { checkEvents } from '../normalize/steps/check.js';
export { parsePieces } from '../normalize/steps/parse.js';
export { planPieces } from '../normalize/steps/plan.js';
export { quarantineRepeats } from '../normalize/steps/quarantine.js';
