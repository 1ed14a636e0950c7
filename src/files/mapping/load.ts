import { readFile } from 'node:fs/promises';
import { InputError, messageOf } from '../../core/errors.js';
import { throwIfSystemError } from '../../core/system-errors.js';
import type { Mapping } from './mapping.js';
import { checkMapping } from './schema.js';

const MAX_MAPPING_BYTES = 1 << 20;

/** A validated mapping, from a YAML or JSON file or from an object. */
export async function loadMapping(pathOrObject: string | Mapping): Promise<Mapping> {
  if (typeof pathOrObject !== 'string') return checkMapping(pathOrObject, undefined);
  return checkMapping(await readYaml(pathOrObject), { file: pathOrObject });
}

async function readYaml(file: string): Promise<unknown> {
  const { parse } = await import('yaml');
  try {
    const bytes = await readFile(file);
    if (bytes.length > MAX_MAPPING_BYTES) throw new Error('it is larger than 1 MiB');
    // Every scalar stays text, so that a constant such as 007 or NO is not turned into something else.
    return parse(new TextDecoder('utf-8', { fatal: true }).decode(bytes), { schema: 'failsafe', logLevel: 'error' });
  } catch (error) {
    throwIfSystemError(error);
    throw new InputError({
      code: 'bad_mapping',
      at: { file },
      problem: `cannot read this mapping: ${messageOf(error).trim()}`,
      remedy: 'A mapping is a YAML or JSON file in UTF-8; see docs/guides/own-files.md.',
    });
  }
}
