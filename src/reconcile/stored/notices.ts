import { counted } from '../../core/words.js';
import type { UnreadableCells } from '../../sources/feeds/read.js';
import type { Home } from '../../store/home.js';
import { FEEDS } from '../rules/deliveries.js';
import type { ReconcileSettings } from '../settings.js';
import { isExport, isShopExport, parsedFiles } from './deliveries.js';
import { type LayerFacts, layerOf } from './layers.js';
import { reportsAmong } from './reports.js';
import { NO_USABLE_ORDERS } from './unusable-orders.js';

export interface SilenceFacts {
  silences: string[];
}

/** A sentence for each feed that had stopped by the run's cutoff, was pulled only in part, or was of no use. */
export const silencesOf = (home: Home, run: string): string[] => [
  ...((home.runs.get(run).request.settings as ReconcileSettings).pullGaps ?? []),
  ...home.steps
    .checkpoints<LayerFacts>(run, 'aggregate')
    .flatMap(({ facts }) => (facts.noUsableOrders ? NO_USABLE_ORDERS : [])),
  ...home.steps.checkpoints<SilenceFacts>(run, 'feeds').flatMap(({ facts }) => facts.silences),
];

/** Such a total has no date, so it is a break only where the files show that the refund was due and not sent. */
function unexplainedRefunds(home: Home, run: string): string[] {
  const orders = layerOf(home, run).facts.setAside?.order_refund_check;
  if (!orders) return [];
  const shops = reportsAmong(parsedFiles(home, run)).filter(({ isSnapshot }) => isSnapshot);
  const shop = [...new Set(shops.map(({ sourceName }) => sourceName))].join(' or ');
  return [
    `${shop} shows more refunded on ${counted(orders, 'order')} than the refunds before the cutoff come to; see ` +
      '"unexplained" in set_aside. Where that is no break, the refund may have come later, or its report is missing.',
  ];
}

/** Such a cell can be read, so no file has a notice about it. */
function invalidIds(home: Home, run: string): string[] {
  const rows = layerOf(home, run).facts.tally.exceptions.invalid_id;
  if (!rows) return [];
  return [
    `Left out for invalid_id: ${counted(rows, 'row')}; see exceptions. An id is not empty, and has no quote, comma ` +
      'or control character. In JSONL and Parquet, and with --strict, it has only ASCII letters, digits and . _ : -',
  ];
}

function describeUnreadable(file: string, { column, cells, example, line, expected }: UnreadableCells): string {
  const others = cells > 1 ? ` (and ${cells - 1} more in this column)` : '';
  return `${file}:${line}: ${column} ${JSON.stringify(example)} cannot be read${others}; expected ${expected}.`;
}

/** What was odd about the files: feeds that are silent or absent, cells that could not be read, and skipped order numbers. */
export function readingNotices(home: Home, run: string): string[] {
  const parsed = parsedFiles(home, run);
  // An export without refunds says that there were none.
  const hasPayments = parsed.some((file) => isExport(file) && !isShopExport(file));
  // Whoever gives statements alone expects no feed.
  const isBankAlone = parsed.length > 0 && parsed.every(({ tables }) => 'bank_lines' in tables);
  const absent = FEEDS.filter(
    (feed) => !isBankAlone && !parsed.some((file) => feed in file.tables) && (feed === 'order' || !hasPayments),
  );
  const perFile = home.manifests.files(run).flatMap(({ name, position }) => {
    const { unreadable = [], notices = [] } = parsed[position]?.facts ?? {};
    return [
      ...unreadable.map((cells) => describeUnreadable(name, cells)),
      ...notices.map((text) => `${name}: ${text}.`),
    ];
  });
  return [
    ...silencesOf(home, run),
    ...absent.map((feed) => `No ${feed}s were given, so that feed is empty.`),
    ...unexplainedRefunds(home, run),
    ...perFile,
    ...invalidIds(home, run),
    ...home.steps.checkpoints<{ notices?: string[] }>(run, 'breaks').flatMap(({ facts }) => facts.notices ?? []),
  ];
}
