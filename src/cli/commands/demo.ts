import { Argument, type Command } from 'commander';
import type { JobName } from '../../store/request.js';
import { runAndPrint } from '../job.js';
import { addRunningOptions, example, flagsOf, type JobFlags } from '../options.js';

const DEMOS: Record<JobName, (flags: JobFlags) => Promise<unknown>> = {
  reconcile: async (flags) => runAndPrint(flags, (await import('../../library/reconcile/demo.js')).reconcileDemo),
  normalize: async (flags) => (await import('../normalize-example.js')).showExample(flags),
  'card-lag': async (flags) => runAndPrint(flags, (await import('../../library/card/demo.js')).cardLagDemo),
  'card-redate': async (flags) => runAndPrint(flags, (await import('../../library/card/demo.js')).cardRedateDemo),
};

export function addDemoCommand(program: Command): void {
  const command = program
    .command('demo')
    .description('run a job on a small built-in example')
    .addArgument(new Argument('[job]', 'the job to try').choices(Object.keys(DEMOS)).default('reconcile'))
    .addHelpText('after', example('daybook demo --out demo'))
    .action(async (job: JobName) => {
      await DEMOS[job](flagsOf(command));
    });
  addRunningOptions(command);
}
