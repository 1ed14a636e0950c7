// The least that verifying a store can cost. Usage: hash_files.mjs FOLDER FILE
import { createHash } from 'node:crypto';
import { createReadStream, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';

const [folder, file] = process.argv.slice(2);
for (const path of [...readdirSync(folder).map((name) => join(folder, name)), file]) {
  await pipeline(createReadStream(path, { highWaterMark: 2 ** 20 }), createHash('sha256'));
}
