import type { UnreadableCells } from '../../formats/read/feed.js';
import { FEEDS } from '../../rules/reconcile/deliveries.js';
import type { Home } from '../../store/home.js';
import { parsedFiles } from './deliveries.js';

function describeUnreadable(file: string, { column, cells, example, line, expected }: UnreadableCells): string {
  const others = cells > 1 ? ` (and ${cells - 1} more in this column)` : '';
  return `${file}:${line}: ${column} ${JSON.stringify(example)} cannot be read${others}; expected ${expected}.`;
}

/** What was odd about the files: feeds that are absent, and cells that could not be read. */
export function readingNotices(home: Home, run: string): string[] {
  const parsed = parsedFiles(home, run);
  // An export without refunds says that there were none.
  const hasPayments = parsed.some(({ facts }) => facts.export && facts.export.report !== 'shopify-orders');
  const absent = FEEDS.filter(
    (feed) => !parsed.some((file) => feed in file.tables) && (feed === 'order' || !hasPayments),
  );
  const perFile = home.manifests.files(run).flatMap(({ name, position }) => {
    const { unreadable = [], notices = [] } = parsed[position]?.facts ?? {};
    return [
      ...unreadable.map((cells) => describeUnreadable(name, cells)),
      ...notices.map((text) => `${name}: ${text}`),
    ];
  });
  return [...absent.map((feed) => `No ${feed}s were given, so that feed is empty.`), ...perFile];
}
