import { readFile } from 'node:fs/promises';
import type { Document } from 'yaml';
import { InputError, messageOf } from '../../core/errors.js';
import { listOf } from '../../core/options/collections.js';
import { fileOrObject } from '../../core/options/paths.js';
import { BadValue, type Spot } from '../../core/options/schema.js';
import { throwIfSystemError } from '../../core/system-errors.js';
import { READING_HEADING } from '../../files/read/options.js';
import { checkLayoutFile } from './check.js';
import type { LayoutFile } from './layout-file.js';
import { LAYOUT_FILE } from './schema.js';

const MAX_LAYOUTS = 100;
const MAX_LAYOUT_BYTES = 64 << 10;
const SEE_THE_DOCS = 'See docs/reference/layouts.md.';

const badLayout = (file: string, line: number | undefined, problem: string, remedy: string): InputError =>
  new InputError({ code: 'bad_layout', at: { file, line }, problem, remedy: `${remedy} ${SEE_THE_DOCS}` });

async function textOf(file: string): Promise<string> {
  try {
    const bytes = await readFile(file);
    if (bytes.length > MAX_LAYOUT_BYTES) throw new Error('it is larger than 64 KiB');
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch (error) {
    throwIfSystemError(error);
    throw badLayout(
      file,
      undefined,
      `cannot read this layout: ${messageOf(error)}`,
      'A layout is a YAML file in UTF-8.',
    );
  }
}

/** Where the setting at a path starts, or else the nearest one around it. */
async function offsetOf(document: Document, path: Spot['path']): Promise<number> {
  const { isMap, isNode, isScalar, isSeq } = await import('yaml');
  let offset = 0;
  let node: unknown = document.contents;
  for (const step of path) {
    const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && key.value === step) : undefined;
    const item = isSeq(node) ? node.items[Number(step)] : pair?.key;
    if (!isNode(item)) break;
    offset = item.range?.[0] ?? offset;
    node = pair ? pair.value : item;
  }
  return offset;
}

async function readLayoutFile(file: string): Promise<LayoutFile> {
  const { LineCounter, parseDocument } = await import('yaml');
  const lineCounter = new LineCounter();
  // Every scalar stays text, so that a value such as 007 or NO is not turned into something else.
  const document = parseDocument(await textOf(file), { schema: 'failsafe', lineCounter, prettyErrors: false });
  const lineAt = (offset: number): number => lineCounter.linePos(offset).line;
  const asYaml = 'Indent with spaces, and put quotes around text that starts with * or holds a colon or a #.';
  const [slip] = document.errors;
  if (slip) throw badLayout(file, lineAt(slip.pos[0]), `this is not valid YAML: ${slip.message}`, asYaml);
  try {
    return checkLayoutFile(document.toJS(), { origin: 'yaml', path: [] });
  } catch (error) {
    // YAML takes a leading star for a reference.
    if (error instanceof ReferenceError) throw badLayout(file, undefined, error.message, asYaml);
    if (!(error instanceof BadValue)) throw error;
    throw badLayout(file, lineAt(await offsetOf(document, error.path)), error.fault.problem, error.fault.remedy);
  }
}

const layout = fileOrObject({
  expected: 'a layout',
  check: checkLayoutFile,
  read: readLayoutFile,
  json: LAYOUT_FILE.json,
});

/** The option `layouts` of whatever recognises files. */
export const LAYOUTS_OPTION = {
  kind: listOf(layout, MAX_LAYOUTS),
  flag: '--layout <file>',
  help: 'Recognise and read files of your own with this layout file.',
  heading: READING_HEADING,
} as const;
