import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { program } from '../../dist/cli/program.js';
import { daybook, startDaybook } from '../support/daybook.js';
import { writeFiles } from '../support/scratch.js';
import { startTemporal } from '../support/temporal.js';
import { blocksOf, PAGES, read, sandbox, WALK_THROUGHS } from './sandbox.js';

// These have tests of their own, which also check what is printed or written.
const TESTED_ELSEWHERE = ['docs/guides/auditing.md', 'docs/guides/cluster.md', ...Object.keys(WALK_THROUGHS)];

let server: Awaited<ReturnType<typeof startTemporal>>;
beforeAll(async () => {
  server = await startTemporal();
});
afterAll(() => server.stop());

/** The arguments of each daybook command in some shell text. */
function commandsIn(text: string) {
  const lines = [...text.replaceAll('\\\n', ' ').matchAll(/^ *(?:npm ci && )?(?:npx )?daybook (.*?)(?: +#.*)?$/gm)];
  const wordsOf = (line: string) =>
    [...line.matchAll(/"([^"]*)"|'([^']*)'|\S+/g)].map((word) => word[1] ?? word[2] ?? word[0]);
  return lines.map(([, line]) => wordsOf(line));
}

const isService = ([name, ...flags]: string[]) => ['serve', 'worker'].includes(name) && !flags.includes('--check');

/** Starts `serve` or `worker`, on loopback and a free port whatever the example says. Gives the way to stop it. */
async function startService(args: string[], cwd: string) {
  const address = args[0] === 'serve' ? ['--host', '127.0.0.1', '--port', '0'] : [];
  const { child, output, done } = startDaybook([...args, ...address], {
    cwd,
    env: { ...server.env, DAYBOOK_TOKEN: 'a'.repeat(64) },
  });
  onTestFinished(() => void child.kill());
  await vi.waitFor(() => expect(output.stdout + output.stderr).not.toBe(''), 120_000);
  return async () => {
    child.kill();
    expect(await done).toMatchObject({ status: 0 });
  };
}

/** Runs commands in turn. A service lasts until the next one, or the end. */
async function runAll(commands: string[][], cwd: string, statusOf = (_args: string[]) => 0) {
  let stop = async () => {};
  for (const args of commands) {
    if (isService(args)) {
      await stop();
      stop = await startService(args, cwd);
    } else {
      const { status, stderr } = await daybook(args, { cwd, env: server.env });
      expect(status, `daybook ${args.join(' ')}\n${stderr}`).toBe(statusOf(args));
    }
  }
  await stop();
}

const withExamples = PAGES.filter(
  (page) => commandsIn(blocksOf(page, 'sh').join('')).length + blocksOf(page, 'js|ts').length > 0,
);

test.each(withExamples.filter((page) => !TESTED_ELSEWHERE.includes(page)))('the examples in %s run', async (page) => {
  const cwd = sandbox();
  await runAll(commandsIn(blocksOf(page, 'sh').join('')), cwd);
  for (const code of blocksOf(page, 'js|ts')) {
    writeFiles(cwd, { 'example.mjs': code });
    await promisify(execFile)(process.execPath, ['example.mjs'], { cwd, env: { PATH: process.env.PATH } });
  }
});

const leavesOf = (command) => (command.commands.length > 0 ? command.commands.flatMap(leavesOf) : [command]);

function helpOf(command) {
  const pieces = [];
  command.configureOutput({ writeOut: (piece) => pieces.push(piece) }).outputHelp();
  return pieces.join('');
}

test("each command's help has an example that runs", async () => {
  const cwd = sandbox();
  const examples = leavesOf(program()).map((command) => commandsIn(helpOf(command)));
  expect(examples.filter((commands) => commands.length === 0)).toEqual([]);
  // The demo has no run to cancel, no suggestion to reject and no source to pull from.
  await runAll(examples.flat(), cwd, ([name]) => (['cancel', 'reject', 'pull'].includes(name) ? 2 : 0));
});

test('every command is in the docs', () => {
  const text = PAGES.map(read).join('\n');
  const names = program().commands.map((command) => command.name());
  expect(names.filter((name) => !new RegExp(`(daybook |\`)${name}\\b`).test(text))).toEqual([]);
});

test('every flag is in the docs', () => {
  const text = PAGES.map(read).join('\n');
  const flags = [program(), ...leavesOf(program())].flatMap((command) => command.options.map(({ long }) => long));
  expect(flags.filter((flag) => !new RegExp(`${flag}(?![\\w-])`).test(text))).toEqual([]);
});
