import type { Command } from 'commander';
import { EXIT } from '../exit.js';
import { interruptible } from '../interrupt.js';
import { type CommonFlags, example, flagsOf } from '../options.js';

interface WorkerFlags extends CommonFlags {
  check?: boolean;
}

export function addWorkerCommand(program: Command): void {
  program
    .command('worker')
    .summary('keep a Temporal worker running, for this home or for other machines')
    .description(
      "Keep a Temporal worker running until Ctrl-C. The home's other commands use it, and start faster.\n" +
        'With TEMPORAL_ADDRESS and DAYBOOK_OBJECT_STORE set, it also takes a share of the runs of other machines.',
    )
    .option('--check', 'Start nothing. Exit with 0 if a worker is running, and with 1 if not.')
    .addHelpText('after', example('daybook worker'))
    .action(async (_flags: unknown, command: Command) => {
      const flags = flagsOf<WorkerFlags>(command);
      await (flags.check ? check(flags) : work(flags));
    });
}

function work({ home }: WorkerFlags): Promise<void> {
  return interruptible(async (signal) => {
    const { runWorker } = await import('../../library/worker.js');
    await runWorker({ home, signal, onNotice: console.error });
    console.error('The worker has stopped.');
  });
}

async function check({ home }: WorkerFlags): Promise<void> {
  const { isWorkerRunning } = await import('../../library/worker.js');
  const running = await isWorkerRunning({ home });
  console.log(running ? 'A worker is running.' : 'No worker is running.');
  if (!running) process.exitCode = EXIT.failed;
}
