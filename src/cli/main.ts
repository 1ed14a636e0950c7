#!/usr/bin/env node
import { CommanderError } from 'commander';
import { hasCode, messageOf } from '../core/errors.js';
import { explainSystemError } from '../core/system-errors.js';
import { EXIT, exitStatusOf } from './exit.js';
import { program } from './program.js';
import { printable, style } from './text.js';

// A reader such as `head` may leave early; the run should still finish.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error) => {
    if (!hasCode(error, 'EPIPE')) throw error;
  });
}

// Without credentials the AWS SDK would ask a metadata address for the machine's role. That is for the user to allow.
process.env.AWS_EC2_METADATA_DISABLED ||= 'true';

function reportFailure(error: unknown): void {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.badInput;
  } else {
    const lines = messageOf(explainSystemError(error)).split('\n').map(printable);
    console.error(`${style('red', 'error:', process.stderr)} ${lines.join('\n')}`);
    process.exitCode = exitStatusOf(error);
  }
}

// If Node runs out of work before the command has ended, that must not look like success.
function reportStall(): void {
  reportFailure(new Error('daybook stopped before the command had ended.'));
}

process.once('beforeExit', reportStall);
program()
  .parseAsync()
  .catch(reportFailure)
  .finally(() => process.off('beforeExit', reportStall));
