import { counted, quoted } from '../../core/words.js';
import type { UnreadableCells } from '../../files/read/findings.js';
import { silencesOf } from '../../jobs/index.js';
import type { RunReport } from '../../runs/report.js';
import type { Home } from '../../store/home.js';

/** A run's notices, as far as they are known to quote no cell. Any other may, so the rest are only counted. */
export function loggedNotices(home: Home, { id, files, notices }: RunReport): string[] {
  const parsed = home.steps.checkpoints<{ unreadable?: UnreadableCells[] }>(id, 'parse');
  const unreadable = files.flatMap(({ name }, position) =>
    (parsed[position]?.facts.unreadable ?? []).map(
      ({ column, cells, line }) =>
        `${name}:${line}: ${counted(cells, 'cell')} in column ${quoted(column)} cannot be read.`,
    ),
  );
  const logged = [...home.manifests.notices(id), ...silencesOf(home, id), ...unreadable];
  const others = notices.length - logged.length;
  return others > 0 ? [...logged, `"daybook show ${id}" has ${counted(others, 'more note')}.`] : logged;
}
