import { spawn } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const MAIN = join(ROOT, 'dist/command/main.js');
/** A script given in `nodeArgs` can patch the compiled modules, but not the bundle's copies of them. */
const UNBUNDLED = join(ROOT, 'dist/cli/main.js');

interface Setting {
  cwd: string;
  env?: Record<string, string | undefined>;
  nodeArgs?: string[];
}

// The developer's own settings must not steer a test to their home or their server.
const inherited = Object.entries(process.env).filter(([name]) => !/^(DAYBOOK|TEMPORAL)_/.test(name));

/** Starts the built command, on the direct engine and with a terminal's messages, unless `env` says otherwise. */
export function startDaybook(args: string[], { cwd, env, nodeArgs = [] }: Setting) {
  const child = spawn(process.execPath, [...nodeArgs, nodeArgs.length > 0 ? UNBUNDLED : MAIN, ...args], {
    cwd,
    env: { ...Object.fromEntries(inherited), DAYBOOK_ENGINE: 'direct', DAYBOOK_SHOW_CELLS: '1', ...env },
  });
  const output = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr'] as const) {
    child[stream].setEncoding('utf8').on('data', (text) => {
      output[stream] += text;
    });
  }
  const done = new Promise<{ status: number | null; signal: string | null; stdout: string; stderr: string }>(
    (resolve) => child.on('close', (status, signal) => resolve({ status, signal, ...output })),
  );
  return { child, output, done };
}

export const daybook = (args: string[], setting: Setting) => startDaybook(args, setting).done;

/** Runs a command that must succeed, and gives its `--json`. */
export async function daybookJson(args: string[], setting: Setting) {
  const { status, stdout, stderr } = await daybook([...args, '--json'], setting);
  if (status !== 0) throw new Error(`daybook ${args.join(' ')} exited with ${status}:\n${stderr}`);
  return JSON.parse(stdout);
}

/** The bytes of each table in an output folder. A report names its run, so it is left out. */
export function tableBytes(folder: string) {
  const names = readdirSync(folder).filter((name) => /\.(csv|jsonl|parquet|xlsx|sqlite)$/.test(name));
  return Object.fromEntries(names.map((name) => [name, readFileSync(join(folder, name)).toString('latin1')]));
}
