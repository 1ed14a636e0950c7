import type { JSX } from 'preact';
import { plural } from '../../core/words.js';
import type { RunReport } from '../../runs/report.js';
import type { StepProgress, StepRecord } from '../../store/steps.js';
import { JOBS } from '../jobs.js';
import { count, duration, words } from '../words.js';

const MAX_BRANCHES = 3;

interface Node {
  name: string;
  item?: string | null;
  state: StepRecord['status'] | 'reused' | 'pending' | 'cancelled';
  facts: string[];
}

export const piecesOf = (...steps: StepProgress[]): number =>
  steps.reduce((sum, { running, completed, failed }) => sum + running + completed + failed, 0);

function progressOf({ name, status, reused, rows, ms }: StepRecord): StepProgress {
  return { name, running: 0, completed: 0, failed: 0, [status]: 1, reused: Number(reused), rows, ms };
}

/** A step that was stopped is recorded as failed, although nothing went wrong in it. */
export const stateIn = <State extends string>(run: RunReport, state: State): State | 'cancelled' =>
  run.status === 'cancelled' && state === 'failed' ? 'cancelled' : state;

/** `steps` are those of the pieces that the run lists. */
function nodeOf(run: RunReport, progress: StepProgress, steps: StepRecord[], item: string | null): Node {
  const { name, reused, rows, ms } = progress;
  const pieces = piecesOf(progress);
  const attempts = Math.max(...steps.map((step) => step.attempts));
  const unfinished = (['failed', 'running'] as const).find((status) => steps.some((step) => step.status === status));
  const state = stateIn(run, unfinished ?? (reused === pieces ? 'reused' : 'completed'));
  const facts = [
    state === 'completed' ? duration(ms) : words(state),
    rows > 0 && plural(rows, name === 'manifest' ? 'file' : 'row'),
    reused > 0 && reused < pieces && `${count(reused)} reused`,
    attempts > 1 && `attempt ${attempts}`,
  ];
  return { name, item, state, facts: facts.filter((fact) => fact !== false) };
}

/** A column for each step, and in it a node for each part that runs beside the others. */
function columnsOf(run: RunReport, progress: StepProgress[]): Node[][] {
  const started = progress.map((whole) => {
    const steps = run.steps.filter((step) => step.name === whole.name);
    if (steps.length > MAX_BRANCHES) return [nodeOf(run, whole, steps, plural(piecesOf(whole), 'part'))];
    return steps.map((step) => nodeOf(run, progressOf(step), [step], step.item));
  });
  const usual = JOBS[run.job].steps;
  const reached = Math.max(-1, ...progress.map(({ name }) => usual.indexOf(name)));
  const ahead = run.status === 'completed' ? [] : usual.slice(reached + 1);
  return [...started, ...ahead.map((name): Node[] => [{ name, state: 'pending', facts: ['Not started'] }])];
}

export const Dag = ({ run, progress }: { run: RunReport; progress: StepProgress[] }): JSX.Element => (
  // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
  <ol class="dag" aria-label="Steps" tabIndex={0}>
    {columnsOf(run, progress).map((nodes, column) => (
      <li key={column}>
        {nodes.map(({ name, item, state, facts }, index) => (
          <div key={index} class="branch">
            <div class={`node ${state}`}>
              <strong>{words(name)}</strong>
              {item && <span title={item}>{item.split('/').at(-1)}</span>}
              {facts.map((fact) => (
                <small key={fact}>{fact}</small>
              ))}
            </div>
          </div>
        ))}
      </li>
    ))}
  </ol>
);
