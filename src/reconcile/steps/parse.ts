import type { Session } from '../../duckdb/session.js';
import { readTable } from '../../files/read/table.js';
import {
  alphabetOf,
  type FeedRequest,
  firstDeliveries,
  type SourceFile,
  tableRequestOf,
} from '../../sources/feeds/read.js';
import { withOwnReading } from '../../sources/own/reading.js';
import { inputRequest, ownFeed, recognise } from '../../sources/recognise.js';
import type { Batch } from '../../steps/batches.js';
import { parseAll } from '../../steps/parse/index.js';
import type { PoolMember } from '../../steps/parse/parser.js';
import type { StepContext, StepDefinition } from '../../steps/step.js';
import type { ManifestFile } from '../../store/manifests.js';
import { type Reading, readingOf, sourcesOf } from '../file-reading.js';
import { validated } from '../rules/deliveries.js';
import { versionOf } from '../rules/versions.js';
import type { ReconcileSettings } from '../settings.js';
import { hasSettlement, type ParseFacts } from '../stored/deliveries.js';
import { exportAsPoolMember } from './parse-export.js';
import { parseFile } from './parse-file.js';

type Context = StepContext<ReconcileSettings>;
type Member = PoolMember<ParseFacts>;

/** Reads and validates each file. Tells whether any of them is an export or a bank statement. */
export async function parseFiles(context: Context, batch: Batch): Promise<boolean> {
  const parsed = await parseAll(context, context.home.manifests.files(context.run.id, batch), {
    stepOf: (file) => stepOf(context, file),
    parse: async (work, file) => parseFile(work, await evidenceOf(context, file), readingIn(context, file)),
    asPoolMember: (session, file) => asPoolMember(context, session, file),
  });
  return parsed.some(hasSettlement);
}

const readingIn = ({ run }: Context, file: ManifestFile): Reading => readingOf(run.request.settings, file);

/** Nothing here depends on the cutoff, so a file is parsed once for good. */
const stepOf = (context: Context, file: ManifestFile): StepDefinition => ({
  name: 'parse',
  position: file.position,
  item: file.name,
  version: versionOf('parse'),
  dependsOn: { content: file.sha256, ...readingIn(context, file) },
});

const evidenceOf = async ({ home }: Context, file: ManifestFile): Promise<SourceFile> => ({
  path: await home.evidence.open(file),
  name: file.name,
});

async function asPoolMember(context: Context, session: Session, file: ManifestFile): Promise<Member | undefined> {
  const reading = readingIn(context, file);
  const { role, options, mapping, currency, orderKeys = [] } = reading;
  const sources = sourcesOf(reading);
  const request = await withOwnReading({ session, file: await evidenceOf(context, file), options, mapping }, sources);
  if (role === 'bank' || (role === 'input' && request.mapping)) return undefined;
  if (role !== 'input') return feedAsPoolMember({ ...request, feed: role });
  return readTable(inputRequest(request, sources), async (table) => {
    if (!table.scan) return undefined;
    const layout = recognise(table, sources);
    if (layout) return exportAsPoolMember({ table, layout, sources, currency, orderKeys });
    const feed = reading.source === undefined ? ownFeed(table) : undefined;
    return feed && feedAsPoolMember({ ...request, feed });
  });
}

function feedAsPoolMember(request: FeedRequest): Promise<Member | undefined> {
  const { feed } = request;
  return readTable(tableRequestOf(request), async (table): Promise<Member | undefined> => {
    const deliveries = table.scan && (await firstDeliveries(table, request));
    if (!deliveries) return undefined;
    const alphabet = alphabetOf(table, request);
    return {
      table,
      rows: validated(deliveries, feed),
      tablesOf: (rows) => ({ [feed]: rows }),
      factsOf: async () => ({ how: table.how, alphabet, unreadable: [], notices: table.notices }),
    };
  });
}
