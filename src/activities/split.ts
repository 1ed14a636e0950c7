export { countPartitions, mergePartitions, reconcilePartition } from '../reconcile/steps/split/partitions.js';
export { deal, regroup } from '../reconcile/steps/split/shuffle.js';
