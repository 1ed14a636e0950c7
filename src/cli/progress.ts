import { plural } from '../core/words.js';
import type { StepProgress } from '../store/steps.js';
import { count, duration, printable, style } from './text.js';

/** Shows a run's steps on stderr. */
export interface ProgressView {
  update(steps: StepProgress[]): void;
  notice(message: string): void;
  close(): void;
}

const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';

function describe({ name, running, completed, failed, reused, ms }: StepProgress, isOver: boolean): string {
  const pieces = running + completed + failed;
  const details = [
    isOver && failed === 0 && reused < pieces && duration(ms),
    pieces > 1 && `${count(completed)} done`,
    reused > 0 && (pieces > 1 ? `${count(reused)} reused` : 'reused'),
    failed > 0 && (pieces > 1 ? plural(failed, 'failure') : 'failed'),
  ];
  return `${name.padEnd(10)}${details.filter(Boolean).join(', ')}`.trimEnd();
}

/** One line for each step, once it is over. */
function plainView(): ProgressView {
  let latest: StepProgress[] = [];
  let printed = 0;
  const printUpTo = (end: number): void => {
    for (const step of latest.slice(printed, end)) console.error(describe(step, true));
    printed = Math.max(printed, end);
  };
  return {
    update(steps) {
      latest = steps;
      const firstRunning = steps.findIndex((step) => step.running > 0);
      printUpTo(firstRunning >= 0 ? firstRunning : Math.max(steps.length - 1, 0));
    },
    notice: (message) => console.error(printable(message)),
    close: () => printUpTo(latest.length),
  };
}

async function terminalView(): Promise<ProgressView> {
  const draw = (await import('log-update')).createLogUpdate(process.stderr, { showCursor: true });
  let frame = 0;
  const mark = ({ running, failed }: StepProgress): string => {
    if (running > 0) return SPINNER.charAt(frame % SPINNER.length);
    return failed > 0 ? style('red', '✗', process.stderr) : style('green', '✓', process.stderr);
  };
  return {
    update(steps) {
      frame++;
      const lines = steps.map((step) => `${mark(step)} ${describe(step, step.running === 0)}`);
      draw(lines.length > 0 ? `${lines.join('\n')}\n` : `${SPINNER.charAt(frame % SPINNER.length)} starting`);
    },
    notice(message) {
      draw.clear();
      console.error(printable(message));
    },
    close: () => draw.done(),
  };
}

export const progressView = async (): Promise<ProgressView> => (process.stderr.isTTY ? terminalView() : plainView());
