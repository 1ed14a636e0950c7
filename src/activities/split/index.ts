export { countPartitions, mergePartitions, reconcilePartition } from './partitions.js';
export { deal, regroup } from './shuffle.js';
