import type { RuleHistory } from '../../steps/job.js';
import type { Home } from '../../store/home.js';
import { isStatement } from '../bank/stored.js';
import { changesSince, type RuleChange } from '../rules/versions.js';
import { parsedFiles } from '../stored/deliveries.js';

const BOOKS = ['orders', 'ledger', 'exceptions', 'accounting'];

function canAlter({ step }: RuleChange, table: string): boolean {
  if (step === 'feeds' || step === 'breaks') return false;
  return step !== 'settle' || !BOOKS.includes(table);
}

/** The kinds of file among a run's inputs, as a rule's `only` names them. */
function kindsOfFiles(home: Home, run: string): Set<string> {
  const processors = parsedFiles(home, run).flatMap(({ facts }) => facts.export?.processor ?? []);
  const hasBank = parsedFiles(home, run).some(isStatement);
  return new Set([...processors, ...(processors.length > 0 ? ['exports'] : []), ...(hasBank ? ['bank'] : [])]);
}

export const ruleHistory: RuleHistory = {
  since: changesSince,
  behind(versions, tables, { home, run }) {
    const changes = changesSince(versions).filter((change) => tables.some((table) => canAlter(change, table)));
    if (changes.length === 0) return [];
    const kinds = kindsOfFiles(home, run.id);
    return changes.filter(({ only }) => only === undefined || kinds.has(only));
  },
  originalTables: [...BOOKS, 'set_aside', 'settlement', 'deposits'],
};
