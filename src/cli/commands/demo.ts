import { Argument, type Command } from 'commander';
import { addJobOptions, example, flagsOf, type JobFlags } from '../options.js';

const DEMOS: Record<string, (flags: JobFlags) => Promise<void>> = {
  reconcile: async (flags) => (await import('../demos/reconcile.js')).demoReconcile(flags),
  normalize: async (flags) => (await import('../demos/normalize.js')).demoNormalize(flags),
  'card-lag': async (flags) => (await import('../demos/card.js')).demoCardLag(flags),
  'card-redate': async (flags) => (await import('../demos/card.js')).demoCardRedate(flags),
};

export function addDemoCommand(program: Command): void {
  const command = program
    .command('demo')
    .description('run a job on a small built-in example')
    .addArgument(new Argument('[job]', 'the job to try').choices(Object.keys(DEMOS)).default('reconcile'))
    .addHelpText('after', example('daybook demo --out demo'))
    .action((job: string) => DEMOS[job]?.(flagsOf(command)));
  addJobOptions(command);
}
