import type { Replay } from '../../../audit/replay/replay.js';
import { cutoffInZone } from '../../../core/time.js';
import { plural } from '../../../core/words.js';
import { jobOf } from '../../../jobs/index.js';
import { printable, shortPath, style } from '../../text.js';
import { describeBundledClose } from './close.js';
import { describeDifferingRows, describeTableCounts } from './rows.js';

const SIDES = ['Stored', 'Replayed'] as const;
const REBUILT = 'The stored rows were rebuilt from the evidence after damage. A bundle from before has the originals.';

function verdict({ run, identical, otherCutoff, timezone, alterations, tables, newerRules, versions }: Replay): string {
  if (alterations.length > 0) {
    const lines = alterations.map((alteration) => `  ${printable(alteration)}`);
    return [style('red', `Run ${run} is not as it was sealed:`), ...lines].join('\n');
  }
  if (otherCutoff) {
    const moment = cutoffInZone(otherCutoff, timezone);
    return `That is what the evidence of run ${run} says about ${moment}. Beside the run itself:`;
  }
  const rows = tables.reduce((sum, table) => sum + (table.after ?? 0), 0);
  if (identical) return style('green', `Run ${run} replays exactly: all ${plural(rows, 'row')} are the same.`);
  if (newerRules.length > 0) {
    return style('yellow', printable(`Run ${run} gives other rows under the rules of daybook ${versions.replay}.`));
  }
  return style('red', `Run ${run} does not replay: the stored rows differ from those that its evidence gives.`);
}

function describeGivenSeal({ givenSeal, run }: Replay): string {
  if (givenSeal === null || givenSeal.is === 'own') return '';
  if (givenSeal.is === 'later') {
    const entry = printable(`${givenSeal.kind} ${givenSeal.subject}`);
    return `The seal that you gave is a later one, of ${entry}. It shows that run ${run} came before that in the same chain.`;
  }
  return [
    style('red', `The seal that you gave does not vouch for run ${run}.`),
    "It is neither the run's own seal nor a later one that is known here. It may be older than the run, newer than a",
    "bundle, or from another history. Give the run's own seal, or ask for a bundle that was made after your seal.",
  ].join('\n');
}

function describeVersions({ versions, changedRules, newerRules }: Replay): string {
  if (newerRules.length > 0) {
    const release = printable(`daybook ${versions.run}`);
    return [
      `It was made by ${release}. These rules are newer, and can explain the difference:`,
      ...newerRules.map((change) => `  ${change.rule} (since ${change.release})`),
      `To check the run under its own rules, replay its bundle with ${release}.`,
    ].join('\n');
  }
  const made = `It was made by daybook ${versions.run} and replayed by ${versions.replay}`;
  if (changedRules.length === 0)
    return versions.run === versions.replay ? '' : printable(`${made}, under the same rules.`);
  const changes = changedRules.map(({ step, was, now }) => `${step} ${was} → ${now}`);
  return `${style('yellow', 'Note:')} ${printable(`${made}, under other rules: ${changes.join(', ')}.`)}`;
}

export function describeReplay(replay: Replay): string[] {
  const { summary, otherCutoff, tables, notCompared, seal, out } = replay;
  return [
    ...(otherCutoff && summary ? jobOf(replay).describe(summary) : []),
    verdict(replay),
    replay.close && replay.identical && replay.alterations.length === 0
      ? describeBundledClose(replay.close, replay.timezone)
      : '',
    describeGivenSeal(replay),
    describeVersions(replay),
    notCompared.length > 0 ? `Not compared, since the run does not have them: ${notCompared.join(', ')}.` : '',
    replay.rebuilt ? `${style('yellow', 'Note:')} ${REBUILT}` : '',
    tables.length > 0 ? describeTableCounts(tables, SIDES) : '',
    ...(otherCutoff ? [] : tables.map((table) => describeDifferingRows(table, SIDES))),
    out ? `Results: ${printable(shortPath(out))}` : '',
    replay.ok && !otherCutoff ? `Seal: ${seal}` : '',
  ];
}
