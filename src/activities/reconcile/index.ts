export { findBreaks } from '../breaks/index.js';
export { aggregate } from './aggregate.js';
export { classify } from './classify.js';
export { parseFiles } from './parse.js';
export { findScope } from './scope.js';
export { settle } from './settle.js';
export { stage } from './stage.js';
