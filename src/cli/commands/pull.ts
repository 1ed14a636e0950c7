import type { Command } from 'commander';
import { PULL_OPTIONS } from '../../schedule/options.js';
import type { PullOptions } from '../../schedule/pull-job.js';
import { withCellsOnlyAtTerminal } from '../cells.js';
import { EXIT } from '../exit.js';
import { flagFor } from '../flags.js';
import { interruptible } from '../interrupt.js';
import { type CommonFlags, example, flagsOf, jsonOption } from '../options.js';
import { print, printable, printNote, style, table } from '../text.js';

export function addPullCommand(program: Command): void {
  program
    .command('pull')
    .description("fetch what is new from a job's sources, without running it")
    .argument('<job>', "a job's name in daybook.yaml")
    .addOption(flagFor(PULL_OPTIONS.config))
    .addOption(flagFor(PULL_OPTIONS.source))
    .addOption(flagFor(PULL_OPTIONS.again))
    .addOption(jsonOption())
    .addHelpText('after', example('daybook pull daily'))
    .action((job, _flags, command) => pull(job, flagsOf(command)));
}

async function pull(job: string, flags: CommonFlags & PullOptions): Promise<void> {
  const { home, config, source, again } = flags;
  const { pullJob } = await import('../../schedule/pull-job.js');
  const pulls = await interruptible((signal) =>
    pullJob(job, { home, config, source, again, signal }).catch(withCellsOnlyAtTerminal),
  );
  const rows = pulls.map((each) => [each.source, String(each.pages), String(each.records), each.through ?? '']);
  print(flags, pulls, () => [table(['Source', 'Pages', 'Records', 'Up to'], rows)]);
  for (const notice of pulls.flatMap(({ notices }) => notices)) printNote(notice);
  for (const gap of pulls.flatMap(({ gaps }) => gaps)) {
    console.error(style('red', printable(gap), process.stderr));
    process.exitCode = EXIT.checkFailed;
  }
}
