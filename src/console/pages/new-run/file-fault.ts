import type { Fault } from '../../../core/errors.js';
import { withLabels } from '../../labels.js';

const DROP_AGAIN = 'Correct the file, and drop it here again.';
const CHOOSE = 'Choose above what it is, and then its columns.';

/** The form takes the place of a written mapping or layout, so it has its own advice. */
function remedyFor({ code, remedy, phrases }: Fault, hasForm: boolean): string {
  const namesMapping = phrases?.remedy?.some((part) => typeof part !== 'string' && part.key.startsWith('mappings.'));
  if (code === 'wrong_encoding') return 'Choose its encoding below. Excel often saves a CSV file as Western European.';
  if (code === 'which_sheet') return 'Choose its sheet below.';
  if (code === 'ambiguous_layout') return 'Choose above which of them it is.';
  if (code === 'bad_row' && namesMapping) return DROP_AGAIN;
  if (code === 'unknown_layout' || namesMapping || /\b(mapping|layout)\b/.test(remedy)) {
    return hasForm ? 'Check the choices below.' : `${CHOOSE} Or correct the file, and drop it here again.`;
  }
  return remedy;
}

/** Why a file is refused, for its card, whose title names it already. */
export function refusalOf(fault: Fault, hasForm: boolean): { message: string; fault: Fault } {
  const { code, at, problem, ...labelled } = withLabels(fault);
  const message = at?.line === undefined ? problem : `Line ${at.line}: ${problem}`;
  return { message, fault: { code, problem: message, remedy: remedyFor({ ...labelled, code, problem }, hasForm) } };
}
