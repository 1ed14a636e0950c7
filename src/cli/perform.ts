import type { AuditOptions } from '../runs/options.js';
import { EXIT } from './exit.js';
import { interruptible } from './interrupt.js';
import type { CommonFlags } from './options.js';
import { print, printNote } from './text.js';

/** Calls the library with Ctrl-C and notices, and prints the result. One that is not `ok` sets the exit status. */
export async function perform<Result extends object>(
  flags: CommonFlags,
  work: (options: AuditOptions) => Promise<Result>,
  describe: (result: Result) => string[] | Promise<string[]>,
): Promise<Result> {
  const result = await interruptible((signal) =>
    work({ home: flags.home, signal, onNotice: printNote }).catch((error: unknown) => {
      throw signal.aborted ? new Error('Stopped.') : error;
    }),
  );
  const paragraphs = flags.json ? [] : await describe(result);
  print(flags, result, () => paragraphs);
  if ('ok' in result && !result.ok) process.exitCode = EXIT.checkFailed;
  return result;
}
