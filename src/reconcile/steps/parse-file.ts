import type { SourceFile, Table } from '../../files/read/model.js';
import { readTable } from '../../files/read/table.js';
import { orAsStatement } from '../../sources/banks/recognise.js';
import { type Feed, readFeed } from '../../sources/feeds/read.js';
import { withOwnReading } from '../../sources/own/reading.js';
import { inputRequest, ownFeed, recognise, unknownLayout } from '../../sources/recognise.js';
import type { TableWork } from '../../steps/step.js';
import { parseStatement } from '../bank/parse.js';
import { type Reading, sourcesOf } from '../file-reading.js';
import { validated } from '../rules/deliveries.js';
import type { ParseFacts } from '../stored/deliveries.js';
import { parseExport } from './parse-export.js';

/** Reads and validates one file of any kind, and saves its tables. */
export async function parseFile(work: TableWork, file: SourceFile, reading: Reading): Promise<ParseFacts> {
  const { role, options, mapping, currency, orderKeys = [], bankRules, bankMapping } = reading;
  const sources = sourcesOf(reading);
  const request = await withOwnReading({ session: work.session, file, options, mapping }, sources);
  const asFeed = (feed: Feed): Promise<ParseFacts> =>
    readFeed({ ...request, feed }, (deliveries) => work.save(feed, validated(deliveries, feed)));

  const statement = { ...request, mapping: request.mapping ?? bankMapping, currency };
  const asStatement = (): Promise<ParseFacts> => parseStatement(work, statement, sources, bankRules);
  const asKnownTable = async (table: Table): Promise<ParseFacts> => {
    if (table.columns.length === 0) return { how: table.how, unreadable: [], notices: ['this file is empty'] };
    const layout = recognise(table, sources);
    if (layout) return parseExport(work, { table, layout, sources, currency, orderKeys });
    const feed = reading.source === undefined && ownFeed(table);
    if (!feed)
      throw unknownLayout(
        table,
        sources.filter(({ layouts }) => layouts.length > 0),
      );
    return asFeed(feed);
  };
  const asInput = (): Promise<ParseFacts> => readTable(inputRequest(request, sources), asKnownTable);

  if (role === 'bank' || (role === 'input' && request.mapping)) return asStatement();
  if (role !== 'input') return asFeed(role);
  return reading.source === undefined ? orAsStatement(statement, asInput, asStatement) : asInput();
}
