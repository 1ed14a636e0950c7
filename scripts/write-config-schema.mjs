import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';

/** Adds the JSON Schema of daybook.yaml to a folder of compiled code, which is what it is read from. */
export async function writeConfigSchema(compiled) {
  const { configJsonSchema } = await import(pathToFileURL(resolve(compiled, 'schedule/config/schema.js')));
  writeFileSync(join(compiled, 'daybook.schema.json'), `${JSON.stringify(configJsonSchema(), null, 2)}\n`);
}
