import { posix } from 'node:path';
import { InputError } from '../../../core/errors.js';
import type { Archive } from './archive.js';
import { type Display, displayOf } from './cells.js';
import { SharedTexts } from './shared-texts.js';

export interface Sheet {
  name: string;
  part: string;
  isHidden: boolean;
}

/** What a workbook holds outside its sheets. */
export interface Book {
  archive: Archive;
  sheets: Sheet[];
  sharedTexts: SharedTexts;
  /** By the index of a cell's style. */
  displays: Display[];
  countsFrom1904: boolean;
}

interface Link {
  id: string;
  kind: string;
  part: string;
}

export async function readBook(archive: Archive): Promise<Book> {
  const main = (await linksOf(archive, '')).find(({ kind }) => kind === 'officeDocument')?.part;
  const links = main?.endsWith('.xml') ? await linksOf(archive, main) : [];
  if (!main || !links.some(({ kind }) => kind === 'worksheet')) {
    throw new InputError({
      code: 'unreadable_file',
      at: { file: archive.file.name },
      problem: 'this is a zip archive, but not an XLSX workbook',
      remedy: 'Unpack it and give the files inside. If it is a spreadsheet of another kind, save it as XLSX or CSV.',
    });
  }
  const partOf = (wanted: string): string | undefined => links.find(({ kind }) => kind === wanted)?.part;
  const book: Book = {
    archive,
    sheets: [],
    sharedTexts: await SharedTexts.read(archive, partOf('sharedStrings')),
    displays: await readDisplays(archive, partOf('styles')),
    countsFrom1904: false,
  };
  await archive.visit(main, {
    open(element, attributes) {
      if (element === 'workbookPr') book.countsFrom1904 ||= ['1', 'true'].includes(attributes.date1904 ?? '');
      if (element !== 'sheet') return;
      const { name = '', state = 'visible' } = attributes;
      const linkId = Object.entries(attributes).find(([key]) => key.endsWith(':id'))?.[1];
      const link = links.find(({ id, kind }) => id === linkId && kind === 'worksheet');
      if (link) book.sheets.push({ name, part: link.part, isHidden: state !== 'visible' });
    },
  });
  return book;
}

async function linksOf(archive: Archive, part: string): Promise<Link[]> {
  const folder = posix.dirname(part);
  const listing = posix.join(folder, '_rels', `${posix.basename(part)}.rels`);
  const links: Link[] = [];
  if (archive.sizeOf(listing) === undefined) return links;
  await archive.visit(listing, {
    open(element, { Id: id = '', Type: type = '', Target: target = '' }) {
      if (element !== 'Relationship') return;
      links.push({ id, kind: posix.basename(type), part: posix.resolve('/', folder, target).slice(1) });
    },
  });
  return links;
}

async function readDisplays(archive: Archive, part: string | undefined): Promise<Display[]> {
  const displays: Display[] = [];
  if (part === undefined) return displays;
  const codes = new Map<string, string>();
  let isInCellStyles = false;
  await archive.visit(part, {
    open(element, { numFmtId = '0', formatCode = '' }) {
      if (element === 'numFmt') codes.set(numFmtId, formatCode);
      if (element === 'cellXfs') isInCellStyles = true;
      if (element === 'xf' && isInCellStyles) displays.push(displayOf(Number(numFmtId), codes.get(numFmtId)));
    },
    close(element) {
      if (element === 'cellXfs') isInCellStyles = false;
    },
  });
  return displays;
}
