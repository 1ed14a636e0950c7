import { readFile } from 'node:fs/promises';
import type { GeneratedFile } from '../steps/plan.js';

const EXAMPLE = new URL('../../examples/normalize/orders.jsonl', import.meta.url);
const COPIES_PER_FILE = 50;

/** Copies of the 15-record example, each with order ids of its own. */
export async function exampleFiles(copies: number): Promise<GeneratedFile[]> {
  const template = await readFile(EXAMPLE, 'utf8');
  const texts = Array.from({ length: copies }, (_, copy) => template.replaceAll('COPY', String(copy).padStart(4, '0')));
  return Array.from({ length: Math.ceil(copies / COPIES_PER_FILE) }, (_, file) => ({
    name: `orders-${String(file).padStart(3, '0')}.jsonl`,
    content: texts.slice(file * COPIES_PER_FILE, (file + 1) * COPIES_PER_FILE).join(''),
  }));
}
