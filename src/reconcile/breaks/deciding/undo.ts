import { InputError } from '../../../core/errors.js';
import { type Decision, isOfKind, type NewDecision } from '../../../store/decisions.js';
import { fileOfForgetting } from '../../../store/forgotten-files.js';
import type { Home } from '../../../store/home.js';
import type { Run } from '../../../store/runs.js';
import { breaksTouchedBy, isInput } from '../decisions/inputs.js';
import { asLogged, decisionName, type LoggedDecision } from '../decisions/log.js';
import { candidatesFor } from '../list/choose.js';
import { recordsGoingBy } from './choose-version.js';

const NUMBERED = /^decision:(\d{1,15})(?:-(\d{1,15}))?$/;

export const isNumbered = (name: string): boolean => NUMBERED.test(name);

function unknownDecision(problem: string): InputError {
  const remedy = 'Nothing was undone. Name a decision as the log of decisions does, such as decision:12.';
  return new InputError({ code: 'unknown_decision', problem, remedy });
}

/** The decisions that a name such as `decision:12` or `decision:12-40` stands for, whichever job they belong to. */
export function decisionsNumbered(home: Home, name: string): Decision[] {
  const [, from, to = from] = NUMBERED.exec(name) ?? [];
  const found = home.decisions.list({ upTo: Number(to) }).filter(({ position }) => position >= Number(from));
  if (found.at(-1)?.position !== Number(to)) throw unknownDecision(`there is no ${name}`);
  return found;
}

/** For each name of a break, a file or any other subject, the job's latest decision on it that is in force. */
export async function latestDecisionsOn(
  home: Home,
  run: Run,
  names: readonly string[],
  signal?: AbortSignal,
): Promise<Decision[]> {
  const inForce = home.decisions.inForce({ series: run.series });
  const subjects = new Set(inForce.map(({ subject }) => subject));
  const otherNames = names.filter((name) => !subjects.has(name));
  const breaksByName = otherNames.length > 0 ? await candidatesFor(home, run, otherNames, signal) : undefined;
  const found: Decision[] = [];
  for (const name of names) {
    const ids = breaksByName?.get(name)?.map(({ id }) => id) ?? [name];
    // A match or a choice ends its break, so the name is also looked for among the records.
    const records = inForce.some(isInput) ? [`bank:${name}`, ...(await recordsGoingBy(home, run, name, signal))] : [];
    const isAbout = (decision: Decision): boolean =>
      ids.includes(decision.subject) ||
      (isInput(decision) && breaksTouchedBy(decision).some((id) => records.includes(id)));
    const latest = inForce.findLast(isAbout);
    if (!latest) throw unknownDecision(`no decision on "${name}" is in force`);
    found.push(latest);
  }
  return found;
}

function refuseUnlessUndoable(home: Home, decision: Decision, undo: Decision | undefined): void {
  const name = decisionName(decision.position);
  if (undo) {
    const problem = `${undo.by} has already undone ${name}: ${undo.reason}`;
    throw new InputError({ code: 'already_decided', problem, remedy: 'Nothing was undone.' });
  }
  if (decision.kind === 'undo') {
    throw new InputError({
      code: 'not_undoable',
      problem: `${name} is an undo`,
      remedy: 'Make the decision again instead.',
    });
  }
  if (decision.kind === 'close' || decision.kind === 'reopen') {
    const remedy = decision.kind === 'close' ? 'Use "daybook reopen" instead.' : 'Close the month again instead.';
    throw new InputError({
      code: 'not_undoable',
      problem: `${name} is the ${decision.kind} of ${decision.subject}`,
      remedy,
    });
  }
  if (isOfKind(decision, 'forget') && !fileOfForgetting(home, decision)) {
    const problem = `${decision.subject} cannot be brought back, since run ${decision.run} was pruned`;
    throw new InputError({ code: 'not_undoable', problem, remedy: 'Put the file back among the inputs.' });
  }
}

/** Takes decisions back, all or none, by an entry for each. It gives them as the log now shows them. */
export function undo(
  home: Home,
  chosen: readonly Decision[],
  decider: Pick<NewDecision, 'by' | 'reason'>,
): LoggedDecision[] {
  const decisions = [...new Map(chosen.map((decision) => [decision.position, decision])).values()];
  const entries = decisions.map(({ series, position, run }): NewDecision<'undo'> => {
    return { kind: 'undo', series, subject: String(position), details: {}, run, ...decider };
  });
  const undos = home.decisions.addAll(entries, () => {
    const earlier = new Map(home.decisions.list({ kind: 'undo' }).map((entry) => [Number(entry.subject), entry]));
    for (const decision of decisions) refuseUnlessUndoable(home, decision, earlier.get(decision.position));
  });
  return asLogged([...decisions, ...undos]).slice(0, decisions.length);
}
