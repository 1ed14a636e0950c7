import { Command } from 'commander';
import { VERSION } from '../core/version.js';
import { HOME_OPTIONS } from '../runs/job-options.js';
import { addAuditCommands } from './commands/audit.js';
import { addBreaksCommand } from './commands/breaks.js';
import { addCardCommands } from './commands/card.js';
import { addClosingCommands } from './commands/close.js';
import { addDecisionCommands } from './commands/decisions.js';
import { addDemoCommand } from './commands/demo.js';
import { addDoctorCommand } from './commands/doctor.js';
import { addForgetCommand } from './commands/forget.js';
import { addInspectCommand } from './commands/inspect.js';
import { addJobCommands } from './commands/jobs.js';
import { addMatchingCommands } from './commands/matching.js';
import { addNormalizeCommand } from './commands/normalize.js';
import { addPullCommand } from './commands/pull.js';
import { addReconcileCommand } from './commands/reconcile.js';
import { addRunCommands } from './commands/runs.js';
import { addServeCommand } from './commands/serve.js';
import { addTokenCommands } from './commands/token.js';
import { addWorkerCommand } from './commands/worker.js';
import { flagFor } from './flags.js';
import { refuseMistakes } from './mistakes.js';

/** The command line. Each command imports the library only when it runs, so that help is instant. */
export function program(): Command {
  const daybook = new Command('daybook')
    .description('Tells which orders were paid, refunded or wrong as of any cutoff, and can prove it later.')
    .version(VERSION, '-V, --version', "Print daybook's version.")
    .helpOption('-h, --help', 'Show this help.')
    .addOption(flagFor({ ...HOME_OPTIONS.home, flag: '--home <dir>' }))
    .configureHelp({ showGlobalOptions: true })
    .showHelpAfterError('Add --help to see the options.')
    .addHelpText('after', '\nNew here? Try:\n  daybook demo')
    .allowExcessArguments()
    .hook('preAction', (_program, command) => refuseMistakes(command))
    .exitOverride();

  daybook.commandsGroup('Jobs:');
  addReconcileCommand(daybook);
  addNormalizeCommand(daybook);
  addCardCommands(daybook);
  addDemoCommand(daybook);
  addInspectCommand(daybook);

  daybook.commandsGroup('Breaks:');
  addBreaksCommand(daybook);
  addMatchingCommands(daybook);
  addDecisionCommands(daybook);

  daybook.commandsGroup('Months:');
  addClosingCommands(daybook);

  daybook.commandsGroup('Runs:');
  addRunCommands(daybook);

  daybook.commandsGroup('Auditing:');
  addAuditCommands(daybook);

  daybook.commandsGroup('Operating:');
  addJobCommands(daybook);
  addPullCommand(daybook);
  addForgetCommand(daybook);
  addServeCommand(daybook);
  addTokenCommands(daybook);
  addWorkerCommand(daybook);
  addDoctorCommand(daybook);
  return daybook;
}
