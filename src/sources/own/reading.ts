import { InputError } from '../../core/errors.js';
import { namesIn } from '../../files/mapping/find.js';
import type { Mapping } from '../../files/mapping/mapping.js';
import { readHead } from '../../files/read/bytes.js';
import { nameKey } from '../../files/read/columns.js';
import type { TableRequest } from '../../files/read/model.js';
import { readTable } from '../../files/read/table.js';
import type { Layout } from '../layouts/layout.js';
import { type KnownSources, layoutsOf } from '../layouts/source.js';
import { inputRequest, recognise } from '../recognise.js';

/** How a workbook, a gzipped file and Parquet start. Their headers are not in plain text. */
const PACKED = ['PK\x03\x04', '\x1F\x8B', 'PAR1'];

/** Spares decoding the whole of a file whose start lacks the layout's header. */
function mayHaveHeader(path: string, { header = [] }: Layout, encoding: string | undefined): boolean {
  const { bytes } = readHead(path);
  if (PACKED.some((start) => bytes.startsWith(start))) return true;
  const isBigEndian = bytes.startsWith('\xFE\xFF');
  const start = nameKey(new TextDecoder(isBigEndian ? 'utf-16be' : encoding).decode(Buffer.from(bytes, 'latin1')));
  return header.every((column) => namesIn(column).some((name) => start.includes(nameKey(name))));
}

/**
 * How to open a file, which may be in a layout that has its own encoding or sheet, or whose rows are bank lines. Its
 * header shows only once it is opened in the right way, so each such layout is tried.
 * One of bank lines adds a `mapping`.
 */
export async function withOwnReading<Request extends TableRequest & { mapping?: Mapping | undefined }>(
  request: Request,
  sources: KnownSources,
): Promise<Request> {
  for (const layout of layoutsOf(sources)) {
    const { encoding = request.options.encoding, sheet = request.options.sheet } = layout.reading ?? {};
    if (!layout.statement && encoding === request.options.encoding && sheet === request.options.sheet) continue;
    if (!mayHaveHeader(request.file.path, layout, encoding)) continue;
    const options = { ...request.options, ...layout.reading };
    const found = await readTable(inputRequest({ ...request, options }, sources), async (table) =>
      recognise(table, sources),
    ).catch((error: unknown) => {
      // It is not in this layout, and what is wrong with it shows when it is read in the usual way.
      if (!(error instanceof InputError)) throw error;
    });
    if (found === layout) return { ...request, options, ...(layout.statement && { mapping: layout.statement }) };
  }
  return request;
}
