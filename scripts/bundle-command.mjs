import { chmodSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { join, posix, relative, sep } from 'node:path';
import { build } from 'esbuild';
import { licences } from './licences.mjs';

const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));

/** Modules find threads, child processes and data files beside themselves, so each keeps the URL of its own file. */
const ownUrls = (root) => ({
  name: 'own URLs',
  setup(bundler) {
    bundler.onLoad({ filter: /\.js$/ }, ({ path }) => {
      if (!path.startsWith(root + sep)) return undefined;
      const fromBundle = posix.join('..', ...relative(root, path).split(sep));
      const url = `new URL(${JSON.stringify(fromBundle)}, require('node:url').pathToFileURL(__filename)).href`;
      return { contents: readFileSync(path, 'utf8').replaceAll('import.meta.url', url) };
    });
  },
});

/** These have no CommonJS form, and not every supported Node can `require` a module, so the bundle holds them. */
const MODULES_ONLY = ['age-encryption', 'hyparquet', 'hyparquet-writer', 'ky', 'log-update', 'p-limit'];

/**
 * Adds the command to a folder of compiled code, as one CommonJS file. Node spends a millisecond on each module that
 * it imports, and more on each package. What is imported on demand still runs only then, and so do its packages.
 */
export async function bundleCommand(compiled) {
  const root = realpathSync(compiled);
  const { metafile } = await build({
    absWorkingDir: root,
    entryPoints: ['cli/main.js'],
    outdir: 'command',
    bundle: true,
    format: 'cjs',
    platform: 'node',
    supported: { 'dynamic-import': false },
    external: Object.keys(dependencies).filter((name) => !MODULES_ONLY.includes(name)),
    plugins: [ownUrls(root)],
    metafile: true,
  });
  const inputs = Object.keys(metafile.inputs).map((path) => join(root, path));
  const bundled = inputs.filter((path) => !path.startsWith(root + sep));
  writeFileSync(join(root, 'command/LICENSES.txt'), licences(bundled));
  writeFileSync(join(root, 'command/package.json'), '{ "type": "commonjs" }\n');
  chmodSync(join(root, 'command/main.js'), 0o755);
}
