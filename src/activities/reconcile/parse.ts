import { readBank } from '../../formats/processors/bank.js';
import { inputRequest, ownFeed, recognise, unknownLayout } from '../../formats/processors/recognise.js';
import { type Feed, readFeed, type SourceFile } from '../../formats/read/feed.js';
import { readTable } from '../../formats/read/table.js';
import { hasSettlement, type ParseFacts } from '../../results/reconcile/deliveries.js';
import { validated } from '../../rules/reconcile/deliveries.js';
import { RECONCILE_RULES, type ReconcileSettings, type Role } from '../../rules/reconcile/settings.js';
import { credits } from '../../rules/settlement/credits.js';
import type { ManifestFile } from '../../store/manifests.js';
import type { Threads } from '../../tables/engine.js';
import type { Batch } from '../batches.js';
import { eachItem } from '../each-item.js';
import { runStep, type StepContext, type StepWork } from '../step.js';
import { parseExport } from './parse-export.js';

// So few would not repay starting DuckDB a second time, and may be large enough to use every core.
const FEW_FILES = 3;

/** All that the reading of one file depends on, apart from its content. */
type Reading = ReturnType<typeof readingOf>;

const readingOf = (role: Role, { reading, mappings, orderKeys }: ReconcileSettings) => ({
  role,
  options: reading,
  mapping: role === 'input' ? undefined : mappings[role],
  orderKeys: role === 'input' ? orderKeys : undefined,
});

/**
 * Reads and validates each file on its own. Nothing here depends on the cutoff, so a file is parsed once for good.
 * Tells whether any of them is an export or a bank statement.
 */
export async function parseFiles(context: StepContext<ReconcileSettings>, batch: Batch): Promise<boolean> {
  const threads: Threads = batch.to - batch.from > FEW_FILES ? 'one' : 'all';
  let needsSettling = false;
  await eachItem(context.home.manifests.files(context.run.id, batch), async (file) => {
    const reading = readingOf(file.role as Role, context.run.request.settings);
    const step = {
      name: 'parse',
      position: file.position,
      item: file.name,
      version: RECONCILE_RULES,
      dependsOn: { content: file.sha256, ...reading },
      threads,
    };
    const parsed = await runStep(context, step, async (work) => parse(work, await evidenceOf(context, file), reading));
    needsSettling ||= hasSettlement(parsed);
  });
  return needsSettling;
}

const evidenceOf = async ({ home }: StepContext, file: ManifestFile): Promise<SourceFile> => ({
  path: await home.evidence.open(file),
  name: file.name,
});

function parse(work: StepWork, file: SourceFile, reading: Reading): Promise<ParseFacts> {
  const { role, options, mapping, orderKeys = [] } = reading;
  const request = { session: work.session, file, options, mapping };
  const asFeed = (feed: Feed): Promise<ParseFacts> =>
    readFeed({ ...request, feed }, (rows) => work.save(feed, validated(rows, feed)));

  if (role === 'bank') return readBank(request, (lines) => work.save('credits', credits(lines)));
  if (role !== 'input') return asFeed(role);
  return readTable(inputRequest(request), async (table) => {
    if (table.columns.length === 0) return { how: table.how, unreadable: [], notices: ['this file is empty'] };
    const layout = recognise(table);
    if (layout) return parseExport(work, { table, layout, orderKeys });
    const feed = ownFeed(table);
    if (!feed) throw unknownLayout(table);
    return asFeed(feed);
  });
}
