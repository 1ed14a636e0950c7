import { isUtf8 } from 'node:buffer';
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

/** The share of a layout's columns that a file's start names, in this encoding. */
function shareOfHeader(start: string, { header = [] }: Layout, encoding: string | undefined): number {
  const isBigEndian = start.startsWith('\xFE\xFF');
  const text = nameKey(new TextDecoder(isBigEndian ? 'utf-16be' : encoding).decode(Buffer.from(start, 'latin1')));
  return header.filter((column) => namesIn(column).some((name) => text.includes(nameKey(name)))).length / header.length;
}

const isPacked = (start: string): boolean => PACKED.some((mark) => start.startsWith(mark));

/** A file's start may end within a character, so that end is not judged. */
const isUtf8Text = (start: string): boolean => isUtf8(Buffer.from(start.replace(/[\x80-\xFF]+$/, ''), 'latin1'));

/**
 * The encoding of a layout that a file is nearly in, if the file is not in UTF-8. Opened in that, it is refused for the
 * columns that it lacks, and not for its encoding.
 */
function encodingOfNearMiss(start: string, layouts: readonly Layout[]): string | undefined {
  if (isPacked(start) || isUtf8Text(start)) return undefined;
  const isNear = (layout: Layout, encoding?: string): boolean =>
    !!encoding && shareOfHeader(start, layout, encoding) > 0.5;
  return layouts.find((layout) => isNear(layout, layout.reading?.encoding))?.reading?.encoding;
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
  const layouts = layoutsOf(sources).filter(
    ({ statement, reading }) => statement ?? reading?.encoding ?? reading?.sheet,
  );
  if (layouts.length === 0) return request;
  const { bytes: start } = readHead(request.file.path);
  for (const layout of layouts) {
    const { encoding = request.options.encoding } = layout.reading ?? {};
    // This spares decoding the whole of a file whose start lacks the layout's header.
    if (!isPacked(start) && shareOfHeader(start, layout, encoding) < 1) continue;
    const options = { ...request.options, ...layout.reading };
    const found = await readTable(inputRequest({ ...request, options }, sources), async (table) =>
      recognise(table, sources),
    ).catch((error: unknown) => {
      // It is not in this layout, and what is wrong with it shows when it is read in the usual way.
      if (!(error instanceof InputError)) throw error;
    });
    if (found === layout) return { ...request, options, ...(layout.statement && { mapping: layout.statement }) };
  }
  const encoding = request.options.encoding ?? encodingOfNearMiss(start, layouts);
  return encoding ? { ...request, options: { ...request.options, encoding } } : request;
}
