import { CancelledError, DaybookError, type Fault, hasCode, InputError, InvariantError, messageOf } from './errors.js';
import { explainSystemError } from './system-errors.js';

/** An error as JSON, for the store and for the trip through Temporal. */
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
