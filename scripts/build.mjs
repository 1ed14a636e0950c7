// Builds dist/. Only the files that changed are replaced, so a build with no change disturbs no test that is running.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, relative } from 'node:path';
import { bundleCommand } from './bundle-command.mjs';
import { bundleConsole } from './bundle-console.mjs';
import { bundleWorkflows } from './bundle-workflows.mjs';
import { writeConfigSchema } from './write-config-schema.mjs';

const filesUnder = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)));

function compile(outDir) {
  const typescript = dirname(createRequire(import.meta.url).resolve('typescript/package.json'));
  execFileSync(process.execPath, [join(typescript, 'bin/tsc'), '--outDir', outDir], { stdio: 'inherit' });
}

function update(target, source) {
  mkdirSync(target, { recursive: true });
  const built = new Set(filesUnder(source));
  for (const file of built) {
    const [from, to] = [join(source, file), join(target, file)];
    if (existsSync(to) && readFileSync(to).equals(readFileSync(from))) continue;
    mkdirSync(dirname(to), { recursive: true });
    renameSync(from, to);
  }
  for (const file of filesUnder(target)) {
    if (!built.has(file)) rmSync(join(target, file), { force: true });
  }
}

// In a checkout, npm 10 prepares the package again before every `npx daybook`, which would add seconds to each.
const { npm_command, npm_lifecycle_event } = process.env;
if (npm_command === 'exec' && npm_lifecycle_event === 'prepare' && existsSync('dist')) process.exit();

const staging = mkdtempSync('.build-');
try {
  compile(staging);
  await Promise.all([bundleWorkflows(staging, 'dist'), bundleConsole(staging), bundleCommand(staging)]);
  await writeConfigSchema(staging);
  update('dist', staging);
} catch (error) {
  // The compiler has printed its own errors.
  if (!error.status) throw error;
  process.exitCode = error.status;
} finally {
  rmSync(staging, { recursive: true, force: true });
}
