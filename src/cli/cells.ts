// Under cron or a service manager, what a command prints is a log, and a cell may be a customer's name or address.
import { describeFailure, discreetFailure, reviveFailure } from '../core/failure.js';
import { loggedNotices } from '../runs/logged-notices.js';
import type { RunReport } from '../runs/report.js';

const HOW_TO_SEE = 'To see what the file has there, run this at a terminal or set DAYBOOK_SHOW_CELLS=1.';

const showsCells = (stream: NodeJS.WriteStream): boolean => stream.isTTY || process.env.DAYBOOK_SHOW_CELLS === '1';

export function withCellsOnlyAtTerminal(error: unknown): never {
  const failure = discreetFailure(error);
  if (showsCells(process.stderr) || failure.message === describeFailure(error).message) throw error;
  const discreet = reviveFailure(failure);
  if (failure.fault) discreet.message += `\n${HOW_TO_SEE}`;
  throw discreet;
}

export const noticesFor = (stream: NodeJS.WriteStream, report: RunReport): string[] =>
  showsCells(stream) ? report.notices : loggedNotices(report);
