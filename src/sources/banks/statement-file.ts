import { chunksOf, readHead } from '../../files/read/bytes.js';
import { Bai2Reader } from './bai2/reader.js';
import { byLines } from './by-lines.js';
import { CamtReader } from './camt/reader.js';
import { Collector } from './collector.js';
import type { Reader, StatementFormat, StatementPart } from './model.js';
import { Mt940Reader } from './mt940/reader.js';
import { OfxReader } from './ofx/reader.js';

export interface StatementOptions {
  /** For a file that states none. Default: UTF-8. */
  encoding?: string | undefined;
  /** For a statement that names none. Without it, such a statement is refused. */
  currency?: string | undefined;
}

interface Format {
  /** Whether a file that starts with this text has the format. */
  fits(start: string): boolean;
  /** The encoding that the file states for itself. */
  encoding?(start: string): string | undefined;
  open(collector: Collector): Reader;
}

const START_LENGTH = 16 << 10;
/** The lines of a small part are let go while they are still cheap to collect. */
const PART_BYTES = 64 << 10;

const BYTE_ORDER_MARKS = { 'utf-8': '\xEF\xBB\xBF', 'utf-16le': '\xFF\xFE', 'utf-16be': '\xFE\xFF' };

const xmlEncoding = (start: string): string | undefined =>
  /^\s*<\?xml[^>]*encoding\s*=\s*["']([\w-]+)/.exec(start)?.[1];

function ofxEncoding(start: string): string | undefined {
  if (/\bENCODING: ?(UTF-?8|UNICODE)/.test(start)) return 'utf-8';
  const [, codePage, isoPart] = /\bCHARSET: ?(?:(125\d)|(?:ISO-?)?8859-(\d+))/.exec(start) ?? [];
  if (codePage) return `windows-${codePage}`;
  return isoPart ? `iso-8859-${isoPart}` : xmlEncoding(start);
}

const FORMATS: Record<StatementFormat, Format> = {
  camt: {
    fits: (start) => /^\s*</.test(start) && /<([\w.-]+:)?BkToCstmr(Stmt|AcctRpt|DbtCdtNtfctn)/.test(start),
    encoding: (start) => xmlEncoding(start) ?? 'utf-8',
    open: (collector) => new CamtReader(collector),
  },
  ofx: {
    fits: (start) => /^\s*(<|[A-Z]+ ?:)/.test(start) && /<OFX[\s>]/i.test(start),
    encoding: ofxEncoding,
    open: (collector) => new OfxReader(collector),
  },
  bai2: {
    fits: (start) => /^\s*01,[^,\n]*,[^,\n]*,\d{6},/.test(start) && /[\r\n/] *(02|99),/.test(start),
    open: (collector) => byLines(new Bai2Reader(collector), collector),
  },
  mt940: {
    // Other SWIFT messages have an account too, but no balance, floor limit or statement line.
    fits: (start) => /^ *:25P?:/m.test(start) && /^ *:(60[FM]?: ?[CD]|34F:|13D:|61:\d{6})/m.test(start),
    open: (collector) => byLines(new Mt940Reader(collector), collector),
  },
};

function recognise(path: string): { format: StatementFormat; encoding: string | undefined } | undefined {
  const bytes = readHead(path).bytes.slice(0, START_LENGTH);
  const [marked] = Object.entries(BYTE_ORDER_MARKS).find(([, mark]) => bytes.startsWith(mark)) ?? [];
  const start = new TextDecoder(marked).decode(Buffer.from(bytes, 'latin1'));
  const format = (Object.keys(FORMATS) as StatementFormat[]).find((name) => FORMATS[name].fits(start));
  return format && { format, encoding: marked ?? FORMATS[format].encoding?.(start) };
}

/** The format of a statement, known by the start of its content. Nothing for any other file. */
export const statementFormatOf = (path: string): StatementFormat | undefined => recognise(path)?.format;

/**
 * Reads a statement file a piece at a time. It can fail after it has given lines, so keep none until it ends.
 * `name` is what messages call the file.
 */
export async function* readStatements(
  file: { path: string; name: string },
  options: StatementOptions = {},
): AsyncGenerator<StatementPart> {
  const collector = new Collector(file.name, options.currency);
  const known = recognise(file.path);
  if (!known) {
    const remedy = 'Download the statement in one of these formats, or as CSV.';
    throw collector.refusal(undefined, 'this is not a camt, MT940, OFX or BAI2 statement', remedy);
  }
  const decoder = decoderFor(known.encoding ?? options.encoding, collector);
  const reader = FORMATS[known.format].open(collector);
  let hasLostLetters = false;
  for await (const chunk of chunksOf(file.path)) {
    for (let start = 0; start < chunk.length; start += PART_BYTES) {
      const text = decoder.decode(chunk.subarray(start, start + PART_BYTES), { stream: true });
      hasLostLetters ||= text.includes('\uFFFD');
      reader.write(text);
      yield collector.take();
    }
  }
  reader.write(decoder.decode());
  reader.end();
  if (collector.position === 1) throw collector.refusal(undefined, 'the file holds no statement');

  const last = collector.takeLast();
  // Amounts, days and references are ASCII in all four formats, so a wrong encoding spoils only names.
  if (hasLostLetters) last.notices.push(`some letters in its texts are not ${decoder.encoding}, and were not read`);
  yield last;
}

function decoderFor(encoding: string | undefined, collector: Collector): InstanceType<typeof TextDecoder> {
  try {
    return new TextDecoder(encoding);
  } catch {
    throw collector.refusal(1, 'daybook does not know its encoding', 'Download the statement as UTF-8.');
  }
}
