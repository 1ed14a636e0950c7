import type { Fault } from '../core/errors.js';

/** The library words its faults for the command line. These flags are parameters here. */
const PARAMETERS: Record<string, string> = {
  '--by': 'by',
  '--cutoff': 'cutoff',
  '--date-order': 'dateOrder',
  '--decimal-mark': 'decimalMark',
  '--encoding': 'encoding',
  '--input-timezone': 'inputTimezone',
  '--max-age-days': 'maxAgeDays',
  '--min-age-days': 'minAgeDays',
  '--order-key': 'orderKey',
  '--outlook': 'outlook',
  '--reason': 'reason',
  '--sheet': 'sheet',
  '--timezone': 'timezone',
};

/** For the remedies that name a command or a flag, where a request can do the same. */
const REMEDIES: Record<string, string> = {
  unknown_run: 'Choose one from the list of runs.',
  unknown_id: 'Ids are case-sensitive. Search for part of it, or choose another run.',
  unknown_break: 'Nothing was accepted. Give the id of an open break of this run, as its list of breaks has it.',
  not_retryable: 'Only a failed or cancelled run can be retried.',
  no_results: 'Choose a completed run. One that failed or was cancelled can be retried.',
  different_jobs: 'Compare two runs of the same kind.',
  query_limit: 'Ask for less. The command "daybook sql" has higher limits.',
  unknown_layout: 'Say whether it holds orders, captures or refunds, or is a bank statement.',
};

// What is in quotes is a command or the user's own text, and stays as it is.
const QUOTED_OR_FLAG = /"[^"]*"|(?<![\w-])--[a-z][a-z-]*/g;

const withParameters = (text: string): string => text.replace(QUOTED_OR_FLAG, (word) => PARAMETERS[word] ?? word);

/** A flag that has no parameter is said to be the command line's. */
export function inApiWords(text: string): string {
  const reworded = withParameters(text);
  const flag = reworded.match(QUOTED_OR_FLAG)?.find((word) => word.startsWith('--'));
  if (!flag) return reworded;
  const instead = flag.endsWith('-mapping') ? ' A request gives each mapping as an object.' : '';
  return `${reworded}\nOptions that start with -- are for the command line.${instead}`;
}

/** A fault as a caller of the API can act on it. */
export function apiFault(fault: Fault): Fault {
  const ownRemedy = /--|"daybook /.test(fault.remedy) ? REMEDIES[fault.code] : undefined;
  const remedy = ownRemedy ?? inApiWords(fault.remedy);
  return { ...fault, problem: withParameters(fault.problem), remedy, others: fault.others?.map(apiFault) };
}
