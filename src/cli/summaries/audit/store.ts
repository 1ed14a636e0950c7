import type { Backup } from '../../../audit/backup.js';
import type { Bundle } from '../../../audit/bundle/write.js';
import type { Pruning } from '../../../audit/prune/index.js';
import type { Damage } from '../../../audit/verify/damage.js';
import type { Verification } from '../../../audit/verify/index.js';
import { plural } from '../../../core/words.js';
import { commandLine, printable, shortPath, style } from '../../text.js';
import { describeListings } from '../runs.js';

export const RAW_INPUTS =
  'The bundle holds the raw input files, with any names, addresses and e-mails in them. To encrypt it, add --encrypt or --recipient.';

const PROBLEMS_SHOWN = 20;

function size(bytes: number): string {
  if (bytes < 1e6) return `${Math.ceil(bytes / 1e3)} kB`;
  return bytes < 1e9 ? `${(bytes / 1e6).toFixed(1)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;
}

/** Each remedy once, under the problems that it answers. */
function describeDamage(damage: readonly Damage[]): string[] {
  return [...new Set(damage.map(({ remedy }) => remedy))].map((remedy) => {
    const problems = damage.filter((each) => each.remedy === remedy).map(({ problem }) => `  ${printable(problem)}`);
    const hidden = problems.length - PROBLEMS_SHOWN;
    const more = hidden > 0 ? [`  … and ${hidden} more; --json lists them all`] : [];
    return [...problems.slice(0, PROBLEMS_SHOWN), ...more, remedy].join('\n');
  });
}

function describeChecked({ checked, pruned, rebuilt }: Verification): string[] {
  const counts = [
    plural(checked.seals, 'seal'),
    plural(checked.runs, 'run'),
    plural(checked.decisions, 'decision'),
    plural(checked.evidence, 'evidence file'),
    plural(checked.checkpoints, 'checkpoint'),
  ];
  return [
    `Checked ${counts.join(', ')} and the SQLite file.`,
    ...(pruned.length > 0 ? [`The chain records the pruning of ${plural(pruned.length, 'run')}.`] : []),
    ...(rebuilt.length > 0 ? [`The chain records rebuilt checkpoints for run ${rebuilt.join(', ')}.`] : []),
  ];
}

export function describeVerification(verification: Verification, keptSeals: number): string[] {
  const { ok, damage, repaired, seal } = verification;
  const mended = repaired.map(({ problem }) => `Repaired: ${printable(problem)}`).join('\n');
  if (!ok) return [mended, style('red', `Found ${plural(damage.length, 'problem')}:`), ...describeDamage(damage)];

  const kept =
    keptSeals > 0
      ? 'All that was sealed up to the given seal is unchanged.'
      : 'Only a seal kept elsewhere can show that history was not rewritten whole; give one with --seal.';
  const lines = [style('green', 'Everything is intact.'), ...describeChecked(verification)];
  return [mended, [...lines, ...(seal ? [kept, `Seal: ${seal}`] : [])].join('\n')];
}

export function describeBackup(backup: Backup): string[] {
  const folder = printable(shortPath(backup.folder));
  if (!backup.ok)
    return [style('red', `The copy in ${folder} is made, but is damaged:`), ...describeDamage(backup.damage)];
  const lines = [
    style('green', `Backed up ${plural(backup.checked.runs, 'run')} to ${folder}, and verified the copy.`),
    `The copy is a home: ${commandLine({ home: folder }, 'runs')}`,
    ...(backup.seal ? [`Seal: ${backup.seal}`] : []),
  ];
  return [lines.join('\n')];
}

export function describeBundle({ run, period, file, bytes, encrypted, decisions, newestSeal }: Bundle): string[] {
  const name = printable(shortPath(file));
  const lines = [
    `Wrote ${period ? `the close of ${period}, ` : ''}run ${run} and ${plural(decisions, 'decision')} to ${name} (${size(bytes)}).`,
    encrypted ? 'It is encrypted in the format of age.' : style('yellow', RAW_INPUTS),
    `To check it on any machine: ${commandLine({}, 'open', name)}`,
    `Seal: ${newestSeal}`,
  ];
  return [lines.join('\n')];
}

export function describePruning({ dryRun, retention, removed, kept, checkpoints, evidence, bytes }: Pruning): string[] {
  if (Object.keys(retention).length === 0) {
    return ['Nothing was removed, since no rule was given. Give --keep-last, --keep-days or --keep-monthly.'];
  }
  const what = `${plural(removed.length, 'run')}, ${plural(checkpoints, 'checkpoint')} and ${plural(evidence, 'evidence file')}`;
  return [
    removed.length > 0 ? describeListings(removed) : '',
    dryRun
      ? `Would remove ${what} (${size(bytes)}), and keep ${plural(kept, 'run')}. Nothing was changed.`
      : `Removed ${what} (${size(bytes)}), and kept ${plural(kept, 'run')}. Every seal stays in the chain.`,
  ];
}
