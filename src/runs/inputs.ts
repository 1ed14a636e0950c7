import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { badOption, CancelledError, InputError } from '../core/errors.js';
import { isStream } from '../core/options/paths.js';
import type { Inputs } from '../steps/plan.js';
import type { Home } from '../store/home.js';
import type { InputPath } from '../store/request.js';

const ROWS_PER_WRITE = 4096;

type Content = Iterable<string | Uint8Array> | AsyncIterable<string>;

const isPath = (item: unknown): item is string => typeof item === 'string';

export function namesPaths(inputs: Inputs): boolean {
  return Object.values(inputs).some((input) => [input].flat().some(isPath));
}

/** The paths that a run reads. Rows become a file, so that they are evidence like any other. */
export async function inputPaths(home: Home, inputs: Inputs, signal?: AbortSignal): Promise<InputPath[]> {
  const paths: InputPath[] = [];
  const write = async (role: string, name: string, content: Content): Promise<void> => {
    const path = home.workspaces.scratchFile();
    await pipeline(content, createWriteStream(path), { signal }).catch((error: unknown) => {
      throw signal?.aborted ? new CancelledError() : error;
    });
    paths.push({ role, path, name });
  };

  for (const [role, input] of Object.entries(inputs)) {
    if (input === undefined) continue;
    const items = isPath(input) ? [input] : input;
    checkShape(items, role);
    if ('generated' in items) {
      for (const { name, content } of items.generated) await write(role, name, [content]);
    } else if (!isStream(items) && items.length > 0 && items.every(isPath)) {
      paths.push(...items.map((path) => ({ role, path })));
    } else {
      await write(role, `${role} rows`, jsonLines(items, `${role} rows`));
    }
  }
  return paths;
}

/** A caller without types could give one row, or a set of them, which would pass for no rows at all. */
function checkShape(items: unknown, role: string): void {
  const isGenerated = typeof items === 'object' && items !== null && 'generated' in items;
  const isOfOneKind = Array.isArray(items) && (items.every(isPath) || !items.some(isPath));
  if (isGenerated || isOfOneKind || isStream(items)) return;
  throw badOption(
    `the ${role} input is neither paths nor rows`,
    'Give a path, an array of paths, or rows in an array or an async iterable.',
  );
}

/** Holds only one batch at a time, however many rows a stream gives. */
async function* jsonLines(rows: readonly unknown[] | AsyncIterable<unknown>, file: string): AsyncGenerator<string> {
  let batch = '';
  let line = 0;
  for await (const row of rows) {
    batch += `${exactJson(row, { file, line: ++line })}\n`;
    if (line % ROWS_PER_WRITE !== 0) continue;
    yield batch;
    batch = '';
  }
  yield batch;
}

/** JSON that keeps every digit of a `bigint`, and refuses a number that has lost some. */
function exactJson(value: unknown, at: { file: string; line: number }, column = 'the row'): string {
  if (typeof value === 'bigint') return String(value);
  if (typeof value === 'number' && !(Math.abs(value) <= Number.MAX_SAFE_INTEGER)) {
    const remedy = 'Give a finite number, and a bigint for any integer past 2^53.';
    throw new InputError({ code: 'wrong_type', at, problem: `${column} is ${value}, which is not exact`, remedy });
  }
  if (typeof value !== 'object' || value === null || value instanceof Date) return JSON.stringify(value) ?? 'null';
  if (Array.isArray(value)) return `[${value.map((item) => exactJson(item, at, column)).join(',')}]`;
  const members = Object.entries(value).map(([key, item]) => `${JSON.stringify(key)}:${exactJson(item, at, key)}`);
  return `{${members.join(',')}}`;
}
