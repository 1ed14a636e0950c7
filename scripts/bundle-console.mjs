import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { licences } from './licences.mjs';

/** Adds the console's page, script and styles to a folder of compiled code. */
export async function bundleConsole(compiled) {
  const outdir = join(compiled, 'console');
  const { metafile } = await build({
    entryPoints: ['main.tsx', 'index.html', 'icon.svg'].map((name) => `src/console/${name}`),
    loader: { '.html': 'copy', '.svg': 'copy' },
    outdir,
    bundle: true,
    minify: true,
    format: 'esm',
    target: 'es2022',
    metafile: true,
  });
  writeFileSync(join(outdir, 'LICENSES.txt'), licences(Object.keys(metafile.inputs)));
}
