// A file of pages holds a server's responses, byte for byte. Its first line is a mark and a title in JSON. Each page is
// a line of JSON that says what was asked, then the response's body, then a line feed.
import { hash } from 'node:crypto';
import { closeSync, openSync, readSync } from 'node:fs';

const MARK = 'daybook pages 1 ';
const LINE_FEED = 0x0a;
const MAX_LABEL_BYTES = 16 << 10;
/** The largest page that any of the servers sends has a few megabytes. */
export const MAX_PAGE_BYTES = 64 << 20;

export interface PagesTitle {
  /** The name of the report as which the pages are read. */
  report: string;
  /** Up to this time, in ISO 8601, the server had no other change to tell of. */
  through: string;
  /** Set if it tells of no change to a record that is older than this. */
  visibleDays?: number | undefined;
}

export interface Page {
  /** Which list it is a page of, such as `payouts`. */
  list: string;
  /** What was asked. It has no credentials. */
  request: string;
  /** What the request says of the page's records, and they do not say themselves. */
  about?: Record<string, string> | undefined;
  status: number;
  /** When it was answered, by the server's clock, in ISO 8601. */
  answeredAt: string;
  body: Buffer;
}

export interface PlacedPage extends Page {
  /** The line on which its body starts. */
  line: number;
  /** The offset of the byte after it. */
  end: number;
}

type Label = Omit<Page, 'body'> & { bytes: number; sha256: string };

export const isPages = (start: string): boolean => start.startsWith(MARK);

export const titleBytes = (title: object): Buffer => Buffer.from(`${MARK}${JSON.stringify(title)}\n`);

export function pageBytes({ list, request, about, status, answeredAt, body }: Page): Buffer {
  const label: Label = { list, request, about, status, answeredAt, bytes: body.length, sha256: hash('sha256', body) };
  return Buffer.concat([Buffer.from(`${JSON.stringify(label)}\n`), body, Buffer.of(LINE_FEED)]);
}

/** Nothing if the file has no whole title. */
export function titleOf(path: string): unknown {
  const line = withFile(path, (file) => lineAt(file, 0))?.toString();
  return line?.startsWith(MARK) ? parsed(line.slice(MARK.length)) : undefined;
}

/** The pages up to the first that is not whole, as a kill or a power cut may leave one. */
export function* pagesIn(path: string): Generator<PlacedPage> {
  const file = openSync(path, 'r');
  try {
    let offset = (lineAt(file, 0)?.length ?? 0) + 1;
    let line = 2;
    for (let page = pageAt(file, offset); page; page = pageAt(file, offset)) {
      yield { ...page, line: line + 1 };
      offset = page.end;
      line += 2 + lineFeedsIn(page.body);
    }
  } finally {
    closeSync(file);
  }
}

function pageAt(file: number, offset: number): Omit<PlacedPage, 'line'> | undefined {
  const line = lineAt(file, offset);
  const label = line && (parsed(line.toString()) as Label | undefined);
  if (!label || !(label.bytes >= 0 && label.bytes <= MAX_PAGE_BYTES)) return undefined;
  const { bytes, sha256, ...page } = label;
  const start = offset + line.length + 1;
  const ended = bytesAt(file, start, bytes + 1);
  const body = ended.subarray(0, bytes);
  const isWhole = ended[bytes] === LINE_FEED && hash('sha256', body) === sha256;
  return isWhole ? { ...page, body, end: start + ended.length } : undefined;
}

function lineAt(file: number, offset: number): Buffer | undefined {
  const bytes = bytesAt(file, offset, MAX_LABEL_BYTES);
  const end = bytes.indexOf(LINE_FEED);
  return end < 0 ? undefined : bytes.subarray(0, end);
}

function bytesAt(file: number, offset: number, size: number): Buffer {
  const buffer = Buffer.allocUnsafe(size);
  return buffer.subarray(0, readSync(file, buffer, 0, size, offset));
}

function lineFeedsIn(bytes: Buffer): number {
  let count = 0;
  for (let at = bytes.indexOf(LINE_FEED); at >= 0; at = bytes.indexOf(LINE_FEED, at + 1)) count++;
  return count;
}

function withFile<Result>(path: string, read: (file: number) => Result): Result {
  const file = openSync(path, 'r');
  try {
    return read(file);
  } finally {
    closeSync(file);
  }
}

function parsed(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}
