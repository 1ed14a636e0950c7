import type { OpenedHome } from '../../../audit/open.js';
import { cutoffInZone } from '../../../core/time.js';
import { plural } from '../../../core/words.js';
import { hasBreaks } from '../../../jobs/index.js';
import { commandLine, printable, shortPath, style } from '../../text.js';
import { describeBundledClose } from './close.js';

function describeDecisions({ decisions, otherDecisions }: OpenedHome): string[] {
  if (decisions === null) {
    return ['daybook 0.1.0 put no decisions in a bundle, so the breaks were found afresh and none is accepted.'];
  }
  const others = `The chain also names ${plural(otherDecisions, 'decision')} that the bundle leaves out as another job's.`;
  const held = decisions === 0 ? 'It has no decisions.' : `Its ${plural(decisions, 'decision')} and the seals agree.`;
  return [held, ...(otherDecisions > 0 ? [others] : [])];
}

function describeSeal({ unvouched }: OpenedHome): string {
  if (unvouched === null)
    return 'Compare it with a seal that you received apart from the bundle, or give that with --seal.';
  if (unvouched === 0) return 'The seal that you gave covers the run and every decision.';
  return `The seal that you gave covers the run, but not the ${plural(unvouched, 'decision')} made after that seal.`;
}

export function describeOpened(opened: OpenedHome, flags: { home?: string }): string[] {
  const { home, run, replay, seal } = opened;
  const rows = replay.tables.reduce((sum, table) => sum + (table.after ?? 0), 0);
  const asOf = run.cutoff ? `, as of ${cutoffInZone(run.cutoff, run.offset ?? run.timezone)},` : '';
  const next = [
    ...(replay.close ? [['close', replay.close.period, '--out', 'pack']] : []),
    ...(hasBreaks(run) ? [['breaks'], ['breaks', '--log'], ['sample', '--size', '25', '--seed', 'SEED']] : []),
    ['explain', 'ID'],
    ['serve'],
  ];
  return [
    [
      style('green', `Opened run ${run.id}${asOf} in ${printable(shortPath(home))}.`),
      `All ${plural(rows, 'row')} were computed again, and are the same as the bundle's.`,
      ...describeDecisions(opened),
      'The home is read-only. It holds the raw input files, and is not encrypted.',
    ].join('\n'),
    replay.close ? describeBundledClose(replay.close, run.timezone) : '',
    ['To look into it:', ...next.map((words) => `  ${commandLine(flags, ...words)}`)].join('\n'),
    `Seal: ${seal}\n${describeSeal(opened)}`,
  ];
}
