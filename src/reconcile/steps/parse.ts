import type { Session } from '../../duckdb/session.js';
import type { Mapping } from '../../files/mapping/mapping.js';
import type { Table } from '../../files/read/model.js';
import { readTable } from '../../files/read/table.js';
import { orAsStatement } from '../../sources/banks/recognise.js';
import {
  alphabetOf,
  type Feed,
  type FeedRequest,
  firstDeliveries,
  readFeed,
  type SourceFile,
  tableRequestOf,
} from '../../sources/feeds/read.js';
import { knownSources } from '../../sources/known.js';
import { withOwnReading } from '../../sources/own/reading.js';
import { inputRequest, ownFeed, recognise, unknownLayout } from '../../sources/recognise.js';
import type { Batch } from '../../steps/batches.js';
import { parseAll } from '../../steps/parse/index.js';
import type { PoolMember } from '../../steps/parse/parser.js';
import type { StepContext, StepDefinition, StepWork } from '../../steps/step.js';
import type { ManifestFile } from '../../store/manifests.js';
import { parseStatement } from '../bank/parse.js';
import { validated } from '../rules/deliveries.js';
import { versionOf } from '../rules/versions.js';
import type { ReconcileSettings, Role } from '../settings.js';
import { hasSettlement, type ParseFacts } from '../stored/deliveries.js';
import { exportAsPoolMember, parseExport } from './parse-export.js';

type Context = StepContext<ReconcileSettings>;
type Member = PoolMember<ParseFacts>;

/** All that the reading of one file depends on, apart from its content. */
interface Reading {
  role: Role;
  options: ReconcileSettings['reading'];
  mapping: Mapping | undefined;
  orderKeys: string[] | undefined;
  layouts: ReconcileSettings['layouts'];
  currency: string | undefined;
  bankRules: ReconcileSettings['bankRules'];
  /** For an input that proves to be a bank statement. */
  bankMapping: Mapping | undefined;
}

/** Reads and validates each file. Tells whether any of them is an export or a bank statement. */
export async function parseFiles(context: Context, batch: Batch): Promise<boolean> {
  const parsed = await parseAll(context, context.home.manifests.files(context.run.id, batch), {
    stepOf: (file) => stepOf(context, file),
    parse: (work, file) => parseFile(context, work, file),
    asPoolMember: (session, file) => asPoolMember(context, session, file),
  });
  return parsed.some(hasSettlement);
}

function readingOf({ run }: Context, file: ManifestFile): Reading {
  const { reading, mappings, orderKeys, bankRules } = run.request.settings;
  const role = file.role as Role;
  return {
    role,
    options: reading,
    mapping: role === 'input' ? undefined : mappings[role],
    orderKeys: role === 'input' ? orderKeys : undefined,
    layouts: role === 'input' || role === 'bank' ? run.request.settings.layouts : undefined,
    bankMapping: role === 'input' ? mappings.bank : undefined,
    currency: role === 'input' || role === 'bank' ? run.request.settings.currency : undefined,
    bankRules: role === 'bank' || role === 'input' ? bankRules : undefined,
  };
}

/** Nothing here depends on the cutoff, so a file is parsed once for good. */
const stepOf = (context: Context, file: ManifestFile): StepDefinition => ({
  name: 'parse',
  position: file.position,
  item: file.name,
  version: versionOf('parse'),
  dependsOn: { content: file.sha256, ...readingOf(context, file) },
});

const evidenceOf = async ({ home }: Context, file: ManifestFile): Promise<SourceFile> => ({
  path: await home.evidence.open(file),
  name: file.name,
});

async function parseFile(context: Context, work: StepWork, file: ManifestFile): Promise<ParseFacts> {
  const {
    role,
    options,
    mapping,
    layouts,
    currency,
    orderKeys = [],
    bankRules,
    bankMapping,
  } = readingOf(context, file);
  const sources = knownSources(layouts);
  const request = await withOwnReading(
    { session: work.session, file: await evidenceOf(context, file), options, mapping },
    sources,
  );
  const asFeed = (feed: Feed): Promise<ParseFacts> =>
    readFeed({ ...request, feed }, (deliveries) => work.save(feed, validated(deliveries, feed)));

  const statement = { ...request, mapping: request.mapping ?? bankMapping, currency };
  const asStatement = (): Promise<ParseFacts> => parseStatement(work, statement, sources, bankRules);
  const asKnownTable = async (table: Table): Promise<ParseFacts> => {
    if (table.columns.length === 0) return { how: table.how, unreadable: [], notices: ['this file is empty'] };
    const layout = recognise(table, sources);
    if (layout) return parseExport(work, { table, layout, sources, currency, orderKeys });
    const feed = ownFeed(table);
    if (!feed) throw unknownLayout(table, sources);
    return asFeed(feed);
  };

  if (role === 'bank' || (role === 'input' && request.mapping)) return asStatement();
  if (role !== 'input') return asFeed(role);
  return orAsStatement(statement, () => readTable(inputRequest(request, sources), asKnownTable), asStatement);
}

async function asPoolMember(context: Context, session: Session, file: ManifestFile): Promise<Member | undefined> {
  const { role, options, mapping, layouts, currency, orderKeys = [] } = readingOf(context, file);
  const sources = knownSources(layouts);
  const request = await withOwnReading({ session, file: await evidenceOf(context, file), options, mapping }, sources);
  if (role === 'bank' || (role === 'input' && request.mapping)) return undefined;
  if (role !== 'input') return feedAsPoolMember({ ...request, feed: role });
  return readTable(inputRequest(request, sources), async (table) => {
    if (!table.scan) return undefined;
    const layout = recognise(table, sources);
    if (layout) return exportAsPoolMember({ table, layout, sources, currency, orderKeys });
    const feed = ownFeed(table);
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
