export { checkEvents } from './check.js';
export { parsePieces } from './parse.js';
export { planPieces } from './plan.js';
export { quarantineRepeats } from './quarantine.js';
