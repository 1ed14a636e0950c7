/** How a step's error crosses Temporal, from the worker that met it to the command that reports it. */
import { randomBytes } from 'node:crypto';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ApplicationFailure, CancelledFailure } from '@temporalio/common';
import { asOneError, CancelledError, DaybookError, messageOf } from '../../core/errors.js';
import { describeFailure, discreetFailure, type Failure, isFinal, reviveFailure } from '../../core/failure.js';
import type { Home } from '../../store/home.js';
import { decrypt, encrypt, KEY_BYTES } from './encryption.js';

export type FailureOf = (error: unknown) => ApplicationFailure;

/** Made by the first worker that asks. The transaction keeps two from each making one. */
function failureKey(home: Home): Buffer {
  const path = join(home.path, 'failures.key');
  return home.store.transaction(() => {
    if (!statSync(path, { throwIfNoEntry: false })?.size) writeFileSync(path, randomBytes(KEY_BYTES), { mode: 0o600 });
    return readFileSync(path);
  });
}

/** The error may name a file or quote a cell, so only its own home can read it. */
export function homeFailures(home: Home): FailureOf {
  // Now, because the error may be that the disk is full.
  const key = failureKey(home);
  return (error) => {
    const failure = describeFailure(error);
    return ApplicationFailure.create({
      message: 'The step failed; `daybook show` gives the cause.',
      type: failure.name,
      nonRetryable: isFinal(error),
      details: [encrypt(key, Buffer.from(JSON.stringify(failure))).toString('base64')],
    });
  };
}

/** A helping machine's own trouble, such as a full disk, which another may not have. Bad input goes by receipt. */
export function helperFailure(error: unknown): ApplicationFailure {
  const failure = discreetFailure(error);
  return ApplicationFailure.create({ message: failure.message, type: failure.name, details: [failure] });
}

function opened(home: Home, detail: Failure | string): Failure {
  if (typeof detail !== 'string') return detail;
  return JSON.parse(decrypt(failureKey(home), Buffer.from(detail, 'base64')).toString());
}

/** The error that the direct engine would have thrown. */
export function errorBehind(home: Home, failed: Error): Error {
  let cause = failed;
  while (cause.cause instanceof Error) cause = cause.cause;
  if (cause instanceof CancelledFailure) return new CancelledError();

  const details = (cause instanceof ApplicationFailure && cause.details) || [];
  const errors = details.map((detail) => reviveFailure(opened(home, detail as Failure | string)));
  if (errors.length > 0) return asOneError(errors) as Error;
  return new DaybookError({
    code: 'workflow_ended',
    problem: `Temporal ended the run: ${messageOf(cause)}`,
    remedy: 'Retry it; finished steps are reused.',
  });
}
