import type { Command } from 'commander';
import { plural } from '../../core/words.js';
import type { Finding } from '../../doctor/finding.js';
import { CONFIG_OPTIONS } from '../../schedule/options.js';
import { EXIT } from '../exit.js';
import { flagFor } from '../flags.js';
import { type CommonFlags, example, flagsOf, jsonOption } from '../options.js';
import { print, printable, style } from '../text.js';

const COLOURS = { ok: 'green', warning: 'yellow', problem: 'red' } as const;
const STATUS_WIDTH = 9;
const CHECK_WIDTH = 14;

export function addDoctorCommand(program: Command): void {
  program
    .command('doctor')
    .summary('check the installation, the store, disk space, Temporal and the sources')
    .description(
      'Check the installation, the store, disk space, Temporal and the sources, and say how to fix what is wrong.',
    )
    .addOption(flagFor(CONFIG_OPTIONS.config))
    .addOption(jsonOption())
    .addHelpText('after', example('daybook doctor'))
    .action(async (_flags: unknown, command: Command) => {
      const flags = flagsOf<CommonFlags & { config?: string }>(command);
      const { doctor } = await import('../../doctor/index.js');
      const diagnosis = await doctor({ home: flags.home, config: flags.config });
      print(flags, diagnosis, () => [diagnosis.findings.flatMap(linesOf).join('\n'), conclusion(diagnosis.findings)]);
      if (!diagnosis.ok) process.exitCode = EXIT.checkFailed;
    });
}

function linesOf({ check, status, detail, remedy }: Finding): string[] {
  const line = style(COLOURS[status], status.padEnd(STATUS_WIDTH)) + check.padEnd(CHECK_WIDTH) + printable(detail);
  return remedy ? [line, ' '.repeat(STATUS_WIDTH + CHECK_WIDTH) + printable(remedy)] : [line];
}

function conclusion(findings: readonly Finding[]): string {
  const problems = findings.filter(({ status }) => status === 'problem').length;
  if (problems > 0) return `${plural(problems, 'problem')} found.`;
  return 'No problem found. "daybook verify" also reads every stored byte.';
}
