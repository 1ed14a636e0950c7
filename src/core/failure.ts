import {
  CancelledError,
  DaybookError,
  type Fault,
  faultOf,
  hasCode,
  InputError,
  InvariantError,
  messageOf,
} from './errors.js';
import { explainSystemError } from './system-errors.js';

/** An error as JSON. */
export interface Failure {
  name: string;
  message: string;
  fault?: Fault | undefined;
}

export function describeFailure(thrown: unknown): Failure {
  const error = explainSystemError(thrown);
  const name = error instanceof Error ? error.name : 'Error';
  return { name, message: messageOf(error), fault: error instanceof DaybookError ? error.fault : undefined };
}

/** DuckDB gives no error codes. Its errors of these kinds quote the value, or the query, that they are about. */
const QUOTING_ERROR = /^(Conversion|Invalid Input|Out of Range|Constraint|Parser|Binder) Error/;

function withoutCells({ problemWithoutCells, remedyWithoutCells, others, phrases = {}, ...fault }: Fault): Fault {
  const problem = phrases.problemWithoutCells ?? problemWithoutCells ?? phrases.problem ?? fault.problem;
  const remedy = phrases.remedyWithoutCells ?? remedyWithoutCells ?? phrases.remedy ?? fault.remedy;
  return faultOf({ ...fault, problem, remedy, ...(others && { others: others.map(withoutCells) }) });
}

/** A failure as it may be stored, logged or sent: it names the file, the line and the column, but quotes no cell. */
export function discreetFailure(thrown: unknown): Failure {
  const { name, message, fault } = describeFailure(thrown);
  if (fault) return { ...describeFailure(new DaybookError(withoutCells(fault))), name };
  const [kind] = QUOTING_ERROR.exec(message) ?? [];
  return { name, message: kind ? `${kind} in DuckDB. Run the job at a terminal to see the whole message.` : message };
}

export const discreetMessage = (thrown: unknown): string => discreetFailure(thrown).message;

export function reviveFailure({ name, message, fault }: Failure): Error {
  if (fault) return name === 'InputError' ? new InputError(fault) : new DaybookError(fault);
  if (name === 'CancelledError') return new CancelledError();
  return name === 'InvariantError' ? new InvariantError(message) : new Error(message);
}

/** Whether trying again is pointless. */
export const isFinal = (error: unknown): boolean =>
  error instanceof InputError ||
  error instanceof InvariantError ||
  error instanceof CancelledError ||
  hasCode(explainSystemError(error), 'damaged', 'disk_full');

/** No program could be had for the embedded Temporal server. */
export class TemporalUnavailableError extends DaybookError {
  override name = 'TemporalUnavailableError';
}
