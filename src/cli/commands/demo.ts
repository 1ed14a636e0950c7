import { Argument, type Command } from 'commander';
import { DEFAULT_JOB, JOB_NAMES, type JobName } from '../../jobs/index.js';
import { withProgress } from '../job.js';
import { printDemo } from '../job-command.js';
import { addRunningOptions, example, flagsOf, type JobFlags } from '../options.js';

export function addDemoCommand(program: Command): void {
  const command = program
    .command('demo')
    .description('run a job on a small built-in example')
    .addArgument(new Argument('[job]', 'the job to try').choices(JOB_NAMES).default(DEFAULT_JOB))
    .addHelpText('after', example('daybook demo --out demo'))
    .action(async (job: JobName) => {
      const flags = flagsOf<JobFlags>(command);
      const { runDemo } = await import('../../runs/run-job.js');
      await printDemo(flags, await withProgress(flags, (options) => runDemo(job, options)));
    });
  addRunningOptions(command);
}
