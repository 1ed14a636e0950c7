import type { JobAudit } from '../../steps/job.js';
import { diffReconciliations, type ReconciliationDiff } from '../diff/reconciliations.js';
import { describeChanges } from '../diff/text.js';
import { type ReconciliationStory, reconciliationStoryOf } from '../explain/reconciliation.js';
import { describeStory } from '../explain/text.js';
import { populationOf } from '../sample/populations.js';
import { tracesOf } from '../sample/traces.js';
import type { ReconcileSettings } from '../settings.js';
import { reconciliationHistory } from './history.js';
import { ruleHistory } from './rule-history.js';
import { haveSameFindings, haveSameLedger } from './same-results.js';

export const reconcileAudit: JobAudit<ReconcileSettings, ReconciliationStory, ReconciliationDiff> = {
  explain: (home, run, session, id) => reconciliationStoryOf([home, run, session], id),
  describeStory,
  // The changed orders and the roll-forward tell what changed in these two.
  tablesToDiff: (tables) => tables.filter(({ name }) => name !== 'orders' && name !== 'ledger'),
  changes: { find: diffReconciliations, describe: describeChanges },
  derivedTable: { name: 'ledger', isSame: haveSameLedger },
  agreesWithSealed: haveSameFindings,
  ruleHistory,
  history: reconciliationHistory,
  sampling: { population: populationOf, traces: tracesOf },
};
