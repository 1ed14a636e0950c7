import { createHash } from 'node:crypto';
import { copyFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, relative, resolve, sep } from 'node:path';

const BUNDLE = 'workflows/bundle.js';
/** Lists the files that went into the bundle, with their hash. */
const INPUTS = 'workflows/bundle.inputs.json';

function fingerprint(folder, files) {
  // A worker refuses a bundle built by another version of the SDK.
  const hash = createHash('sha256').update(createRequire(import.meta.url)('@temporalio/worker/package.json').version);
  hash.update(readFileSync(new URL(import.meta.url)));
  for (const path of files.map((file) => join(folder, file))) hash.update(existsSync(path) ? readFileSync(path) : '');
  return hash.digest('hex');
}

function isCurrent(compiled, earlier) {
  if (![BUNDLE, INPUTS].every((file) => existsSync(join(earlier, file)))) return false;
  const { files, hash } = JSON.parse(readFileSync(join(earlier, INPUTS), 'utf8'));
  return hash === fingerprint(compiled, files);
}

/** Adds the workflow bundle to a folder of compiled code, taking it from an earlier build if that one still holds. */
export async function bundleWorkflows(compiled, earlier) {
  if (isCurrent(compiled, earlier)) {
    for (const file of [BUNDLE, INPUTS]) copyFileSync(join(earlier, file), join(compiled, file));
    return;
  }
  const { bundleWorkflowCode, DefaultLogger } = await import('@temporalio/worker');
  const root = resolve(compiled);
  let files = [];
  const listInputs = (compiler) =>
    compiler.hooks.done.tap('list inputs', ({ compilation }) => {
      const ours = [...compilation.fileDependencies].filter((path) => path.startsWith(root + sep));
      files = ours.filter((path) => path.endsWith('.js')).map((path) => relative(root, path));
    });
  const { code } = await bundleWorkflowCode({
    workflowsPath: join(root, 'workflows/temporal.js'),
    logger: new DefaultLogger('WARN'),
    // Relative to the compiled code, so that the bundle does not name the folder it was built in.
    webpackConfigHook: (config) => ({
      ...config,
      context: root,
      output: { ...config.output, devtoolModuleFilenameTemplate: '[resource-path]' },
      plugins: [...config.plugins, listInputs],
    }),
  });
  writeFileSync(join(compiled, BUNDLE), code);
  writeFileSync(join(compiled, INPUTS), JSON.stringify({ files: files.sort(), hash: fingerprint(compiled, files) }));
}
