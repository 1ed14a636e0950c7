import { emptyRelation, type Relation, sql } from '../../core/sql.js';
import type { Session } from '../../duckdb/session.js';
import type { Home } from '../../store/home.js';
import type { Run } from '../../store/runs.js';
import { settlementTable } from '../settlement/stored.js';
import { allDeliveries, isExport, isShopExport, parsedFiles } from '../stored/deliveries.js';
import { findingsOf, layerOf } from '../stored/layers.js';
import { BREAK } from './rules/model.js';
import { HAS_FAILED } from './rules/refund-evidence.js';
import { refundBreaks } from './rules/refunds.js';

/** The breaks among a run's refunds. There can be none without a shop's export of its orders, or a refund that failed. */
export async function refundBreaksOf(home: Home, session: Session, run: Run): Promise<Relation> {
  const files = parsedFiles(home, run.id);
  const exports = files.flatMap(({ facts }) => facts.export ?? []);
  const disputes = await settlementTable(home, run.id, 'disputes');
  if (exports.length === 0 || !disputes) return emptyRelation(BREAK);

  const layer = layerOf(home, run.id);
  const findings = await findingsOf(home, layer);
  if (!files.some(isShopExport)) {
    const failed = await session.all(sql`FROM ${findings.repeated} WHERE ${HAS_FAILED} LIMIT 1`);
    if (failed.length === 0) return emptyRelation(BREAK);
  }

  const deliveries = await allDeliveries(home, files, true);
  return refundBreaks({
    books: { cutoff: BigInt(layer.facts.cutoff), deliveries, ...findings },
    disputes,
    spans: exports.flatMap(({ processor, spans }) => spans.map(({ first, last }) => ({ processor, first, last }))),
    hasRefundsFeed: files.some((file) => !isExport(file) && 'refund' in file.tables),
    materialize: (rows) => session.materialize(rows),
  });
}
