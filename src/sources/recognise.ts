import { InputError } from '../core/errors.js';
import { option, words } from '../core/phrases.js';
import { listed } from '../core/words.js';
import { findCell, namesIn } from '../files/mapping/find.js';
import type { ColumnRef } from '../files/mapping/mapping.js';
import { nameKey } from '../files/read/columns.js';
import type { Table, TableColumn, TableRequest } from '../files/read/model.js';
import type { Feed, Layout } from './layouts/layout.js';
import { type KnownSources, layoutsOf, sourcesInWords } from './layouts/source.js';
import { PULLED_REPORTS, type PulledReportName } from './pulled/index.js';
import { openPages } from './pulled/open.js';

const OWN_COLUMNS = ['order_id', 'capture_id', 'refund_id', 'amount_minor', 'posted_at', 'received_at'];

/** How a file of unknown layout is opened. */
export function inputRequest({ session, file, options }: TableRequest, sources: KnownSources): TableRequest {
  const needed = layoutsOf(sources).flatMap((layout) => layout.needs.flatMap(namesIn));
  return { session, file, options, expects: [...new Set([...OWN_COLUMNS, ...needed])], openPages };
}

/** A file with this share of a layout's columns is taken for a download that lacks the others. */
const NEARLY_ALL = 0.65;

const namesOf = (table: Table): Set<string> => new Set(table.columns.map(({ name }) => nameKey(name)));

/** By name alone: two columns of one name are a fault only if they are read. */
const has = (names: Set<string>, source: ColumnRef): boolean =>
  namesIn(source).some((name) => names.has(nameKey(name)));

const lacking = (names: Set<string>, layout: Layout): ColumnRef[] =>
  layout.needs.filter((source) => !has(names, source));

/**
 * The layout that a table is in, or nearly is. A user's layout comes before a built-in one, unless the table has every
 * column of that, and those are more: a layout of three common columns must not take a processor's report.
 */
export function recognise(table: Table, sources: KnownSources): Layout | undefined {
  if (table.pulled) return PULLED_REPORTS[table.pulled.report as PulledReportName].layout;
  const names = namesOf(table);
  const builtIn = nearestBuiltIn(table, sources);
  const [own, rival] = layoutsOf(sources)
    .filter(({ header }) => header?.every((column) => has(names, column)))
    .sort((one, other) => sizeOf(other) - sizeOf(one));
  if (!own) return builtIn;
  if (builtIn && lacking(names, builtIn).length === 0 && sizeOf(builtIn) > sizeOf(own)) return builtIn;
  if (!rival || sizeOf(rival) < sizeOf(own)) return own;
  throw new InputError({
    code: 'ambiguous_layout',
    at: { file: table.file.name, line: table.headerLine },
    problem: `this could be ${own.title} or ${rival.title}`,
    remedy: 'In the layout that is meant, list under "header" a column that tells its files apart.',
  });
}

const sizeOf = ({ header, needs }: Layout): number => (header ?? needs).length;

function nearestBuiltIn(table: Table, sources: KnownSources): Layout | undefined {
  const names = namesOf(table);
  const fitsFormat = (layout: Layout): boolean => layout.times !== 'unix' || table.format === 'jsonl';
  const [best] = layoutsOf(sources)
    .filter((layout) => !layout.header && fitsFormat(layout) && (!layout.knownBy || has(names, layout.knownBy)))
    .map((layout) => ({ layout, share: 1 - lacking(names, layout).length / layout.needs.length }))
    .sort((one, other) => other.share - one.share);
  return best && best.share >= NEARLY_ALL ? best.layout : undefined;
}

/** The export that a table is for certain. */
export function recogniseWhole(table: Table, sources: KnownSources): Layout | undefined {
  const layout = recognise(table, sources);
  return layout && lacking(namesOf(table), layout).length === 0 ? layout : undefined;
}

/** The feed of a table in one of daybook's own layouts. */
export function ownFeed(table: Table): Feed | undefined {
  const names = namesOf(table);
  return (['refund', 'capture', 'order'] as const).find(
    (feed) => has(names, `${feed}_id`) && has(names, 'amount_minor'),
  );
}

export function checkNeeds(table: Table, layout: Layout): void {
  const at = { file: table.file.name, line: table.headerLine };
  const missing = lacking(namesOf(table), layout).flatMap((source) => namesIn(source).slice(0, 1));
  if (missing.length > 0) {
    const problem = `this looks like ${layout.title}, but it has no column ${listed(missing)}`;
    throw new InputError({ code: 'missing_column', at, problem, remedy: layout.remedy });
  }
  if (layout.times !== 'local' || table.options.inputTimezone !== undefined) return;
  const { name = '', sample = [] } = findCell(table, layout.fields.postedAt ?? '') ?? {};
  if (sample.length > 0 && sample.every((time) => /:\d\d ?(Z|UTC|[+-]\d\d:?\d\d)$/.test(time))) return;
  throw new InputError({
    code: 'ambiguous_zone',
    at,
    problem: `the times in "${name}" are in the zone chosen for the download, which the file does not state`,
    remedy: words`Give it, such as ${option('reading.inputTimezone', 'Europe/Berlin')} or UTC, or add the column "${name}_utc" to the download.`,
  });
}

/** A first line that is a record may name a customer, and a message reaches logs and alerts. */
function describeHeader(columns: readonly TableColumn[]): string {
  const names = columns.map(({ name }) => name);
  const isRecord = names.some((name) => /@|^[-+]?\d+[-/.,]\d/.test(name));
  return isRecord ? 'its first line is a record, and not a header' : `its columns are ${listed(names)}`;
}

/** Says which columns keep a table from being in the user's layout that it is nearest to. */
function nearMiss(table: Table, sources: KnownSources): string {
  const names = namesOf(table);
  for (const { header = [], title } of layoutsOf(sources)) {
    const missing = header.filter((column) => !has(names, column)).flatMap((column) => namesIn(column).slice(0, 1));
    if (missing.length < header.length / 2) return `To be ${title}, it would need ${listed(missing)}. `;
  }
  return '';
}

const DRAFT = 'Or describe it in a layout file, which "daybook inspect FILE --draft" starts for you.';

export function unknownLayout(table: Table, sources: KnownSources): InputError {
  const { file, headerLine, columns } = table;
  const known = words`${option('input')} reads exports of ${sourcesInWords(sources)}, and daybook's own layouts.`;
  const feeds = words`${option('orders')}, ${option('captures')} or ${option('refunds')}`;
  const own = words`a layout of your own as ${feeds} with a mapping`;
  return new InputError({
    code: 'unknown_layout',
    at: { file: file.name, line: headerLine },
    problem: `this is no layout that daybook knows; ${describeHeader(columns)}`,
    problemWithoutCells: 'this is no layout that daybook knows',
    remedy: words`${nearMiss(table, sources)}${known} Give a bank statement as ${option('bank')}, and ${own}. ${DRAFT}`,
    remedyInApi: `${nearMiss(table, sources)}Say whether it holds orders, captures or refunds, or is a bank statement.`,
  });
}

/** Some exports print a column twice. */
export function withoutRepeatedColumns(table: Table): Table {
  const seen = new Set<string>();
  const isNew = ({ name, sample }: TableColumn): boolean => {
    const key = JSON.stringify([nameKey(name), sample ?? name]);
    if (seen.has(key)) return false;
    seen.add(key);
    return true;
  };
  return { ...table, columns: table.columns.filter(isNew) };
}
