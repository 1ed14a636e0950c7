export { findBreaks } from '../reconcile/breaks/step.js';
export { settle } from '../reconcile/settlement/step.js';
export { aggregate } from '../reconcile/steps/aggregate.js';
export { classify } from '../reconcile/steps/classify.js';
export { parseFiles } from '../reconcile/steps/parse.js';
export { findScope } from '../reconcile/steps/scope.js';
export { stage } from '../reconcile/steps/stage.js';
