import { chmodSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { join, posix, relative, sep } from 'node:path';
import { build } from 'esbuild';
import { licences } from './licences.mjs';

const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
const DUCKDB = '@duckdb/node-api';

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

/**
 * Puts DuckDB's two hundred files of JavaScript into the bundle. Its native part stays a package, which only DuckDB's own
 * package is sure to find.
 */
const duckDbInside = {
  name: 'DuckDB inside',
  setup(bundler) {
    bundler.onLoad({ filter: /[\\/]duckdb[\\/]duckdb\.js$/ }, () => ({
      contents: `export const loadDuckDb = () => require('${DUCKDB}');`,
    }));
    bundler.onResolve({ filter: /^@duckdb\/node-bindings$/ }, ({ path }) => ({ path, namespace: 'native' }));
    bundler.onLoad({ filter: /./, namespace: 'native' }, ({ path }) => ({
      contents: `
        const { createRequire } = require('node:module');
        module.exports = createRequire(createRequire(__filename).resolve('${DUCKDB}'))('${path}');`,
    }));
  },
};

/** These have no CommonJS form, and not every supported Node can `require` a module, so the bundle holds them. */
const MODULES_ONLY = ['age-encryption', 'hyparquet', 'hyparquet-writer', 'ky', 'p-limit'];

/**
 * Adds the command to a folder of compiled code, as one CommonJS file and its launcher. Node spends a millisecond on each
 * module that it imports, and more on each package. What is imported on demand still runs only then, as do its packages.
 */
export async function bundleCommand(compiled) {
  const root = realpathSync(compiled);
  const { metafile } = await build({
    absWorkingDir: root,
    entryPoints: { main: 'cli/launch.js', bundle: 'cli/main.js' },
    outdir: 'command',
    bundle: true,
    format: 'cjs',
    platform: 'node',
    // Every start reads and hashes the whole file. Names stay, for stack traces.
    minifyWhitespace: true,
    lineLimit: 200,
    supported: { 'dynamic-import': false },
    external: Object.keys(dependencies).filter((name) => ![...MODULES_ONLY, DUCKDB].includes(name)),
    plugins: [duckDbInside, ownUrls(root)],
    metafile: true,
  });
  const inputs = Object.keys(metafile.inputs).map((path) => join(root, path));
  const bundled = inputs.filter((path) => !path.startsWith(root + sep));
  // The launcher runs the bundle as the body of a function.
  const bundle = join(root, 'command/bundle.js');
  writeFileSync(bundle, readFileSync(bundle, 'utf8').replace(/^#!.*\n/, ''));
  writeFileSync(join(root, 'command/LICENSES.txt'), licences(bundled));
  writeFileSync(join(root, 'command/package.json'), '{ "type": "commonjs" }\n');
  chmodSync(join(root, 'command/main.js'), 0o755);
}
