import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { listRuns } from '../../dist/index.js';
import { watch } from './operations.mjs';
import { SCENARIOS } from './scenarios.mjs';

const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
const PRELOAD = new URL('preload.mjs', import.meta.url).href;
const PATIENCE_MS = 200_000;

const inherited = () =>
  Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(DAYBOOK|TEMPORAL)_/.test(name)));

export async function until(what, holds) {
  const deadline = Date.now() + PATIENCE_MS;
  while (!(await holds())) {
    assert.ok(Date.now() < deadline, `gave up waiting until ${what}`);
    await sleep(50);
  }
}

/** One scenario's folder. It is prepared and run cleanly once, and put back as it was before each fault. */
export class Stage {
  /** Every operation of a clean run. */
  moments = [];
  #root = realpathSync(mkdtempSync(join(tmpdir(), 'daybook-faults-')));
  #commands = [];

  constructor(name) {
    this.name = name;
    this.scenario = SCENARIOS[name];
    this.folder = join(this.#root, 'books');
    this.home = join(this.folder, 'home');
  }

  async open() {
    mkdirSync(this.folder);
    await this.scenario.prepare(this.folder);
    // Opening the home would migrate it, which one scenario is about.
    if (this.scenario.isJob) this.earlierRun = (await listRuns({ home: this.home }))[0]?.id;
    cpSync(this.folder, join(this.#root, 'prepared'), { recursive: true });
    await this.reset();
    this.before = this.result();
    this.publishedBefore = this.published();

    const seen = new Map();
    const { error } = await this.run(({ database: _database, ...operation }) => {
      seen.set(operation.site, (seen.get(operation.site) ?? 0) + 1);
      this.moments.push({ ...operation, nth: seen.get(operation.site) });
    });
    assert.ifError(error);
    this.clean = this.result();
    this.publishedClean = this.published();
    assert.notDeepEqual(this.clean, this.before, 'a clean run changes something');
  }

  async reset() {
    await this.#endCommands();
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
    cpSync(join(this.#root, 'prepared'), this.folder, { recursive: true });
    this.scenario.reset?.();
  }

  result() {
    return this.scenario.result(this.folder);
  }

  published() {
    return this.scenario.published?.(this.folder);
  }

  /** What can be done only once is refused the second time. The result shows whether it was done once. */
  async perform() {
    try {
      await this.scenario.run(this.folder);
    } catch (error) {
      if (!this.scenario.whenDone?.test(error.message)) throw error;
    }
  }

  /** Runs the scenario in this process, with a listener on its operations. */
  async run(listener) {
    const stop = watch(this.folder, listener);
    try {
      await this.perform();
      return { succeeded: true };
    } catch (error) {
      return { succeeded: false, error };
    } finally {
      stop();
    }
  }

  /** Starts a real command. `fault` is for preload.mjs, and `fileBlocks` limits the size of the files that it writes. */
  start({ args = this.scenario.args, engine = 'direct', fault, fileBlocks } = {}) {
    const preload = fault ? ['--import', PRELOAD] : [];
    const limit = fileBlocks ? ['sh', '-c', `ulimit -f ${fileBlocks} && exec "$@"`, 'sh'] : [];
    const [program, ...words] = [...limit, process.execPath, ...preload, MAIN, ...args];
    const env = {
      ...inherited(),
      DAYBOOK_HOME: this.home,
      DAYBOOK_ENGINE: engine,
      TEMPORAL_CONFIG_FILE: join(this.folder, 'temporal.toml'),
      FAULT: JSON.stringify({ ...fault, folder: this.folder }),
    };
    const stdio = ['ignore', 'ignore', 'pipe'];
    const child = spawn(program, words, { cwd: this.folder, env, stdio, timeout: PATIENCE_MS, killSignal: 'SIGKILL' });
    const command = { child, stderr: '', hasEnded: false };
    child.stderr.on('data', (text) => {
      command.stderr += text;
    });
    command.done = once(child, 'close').then(([status, signal]) => {
      command.hasEnded = true;
      const { stderr } = command;
      const { usualStatus = 0, whenDone } = this.scenario;
      return { succeeded: status === usualStatus || Boolean(whenDone?.test(stderr)), status, signal, stderr };
    });
    this.#commands.push(command);
    return command;
  }

  async close() {
    await this.#endCommands();
    await this.scenario.close?.();
    rmSync(this.#root, { recursive: true, force: true, maxRetries: 5 });
  }

  async #endCommands() {
    for (const { child, done } of this.#commands.splice(0)) {
      child.kill('SIGKILL');
      await done;
    }
  }
}
