import { fork } from 'node:child_process';
import { mkdir } from 'node:fs/promises';
import { CancelledError, InputError } from '../../core/errors.js';
import { reviveFailure } from '../../core/failure.js';
import { type Words, words } from '../../core/phrases.js';
import type { Relation } from '../../core/sql.js';
import type { AuditOptions } from '../../runs/options.js';
import { readableRun } from '../../runs/readable-run.js';
import { readingHome } from '../../runs/with-home.js';
import { QUERY_OPTIONS } from '../options.js';
import type { QueryReply, QueryRequest, QueryRows } from './protocol.js';
import { filesOf, viewsOf } from './views.js';

export interface QueryOptions extends AuditOptions {
  /** Default: the latest completed run. */
  run?: string | undefined;
  /** The most rows to give, up to 1,000,000. Default: 10,000. */
  limit?: number | undefined;
  /** Default: 60. */
  timeoutSeconds?: number | undefined;
}

export interface QueryResult extends QueryRows {
  run: string;
}

const MAX_QUERY_LENGTH = 100_000;

const pastLimit = (problem: string, remedy: Words, remedyInApi?: string): InputError =>
  new InputError({ code: 'query_limit', problem, remedy, remedyInApi });

/** Runs one SELECT over a run's result and intermediate tables. The text is not trusted: it can reach nothing else. */
export async function query(text: string, options: QueryOptions = {}): Promise<QueryResult> {
  const { limit = QUERY_OPTIONS.limit.default, timeoutSeconds: seconds = QUERY_OPTIONS.timeoutSeconds.default } =
    options;
  if (text.length > MAX_QUERY_LENGTH) throw pastLimit('the query is longer than 100,000 characters', 'Shorten it.');

  return readingHome(options, async (home) => {
    const run = await readableRun(home, options.run ?? 'latest', options);
    const views = mentionedIn(text, await viewsOf(home, run));
    const folder = home.workspaces.scratchFile();
    await mkdir(folder);
    const request = { query: text, views, files: filesOf(home, run), limit };
    return { run: run.id, ...(await ask(request, { folder, seconds, signal: options.signal })) };
  });
}

/** Making a view reads its files' headers, so a query that names some gets only those. */
function mentionedIn(text: string, views: Map<string, Relation>): QueryRequest['views'] {
  const words = new Set(text.toLowerCase().match(/\w+/g));
  const all = [...views].map(([name, rows]): [string, string] => [name, rows.text]);
  const named = all.filter(([name]) => words.has(name));
  return named.length === 0 || words.has('information_schema') ? all : named;
}

interface Confines {
  folder: string;
  seconds: number;
  signal: AbortSignal | undefined;
}

async function ask(request: QueryRequest, { folder, seconds, signal }: Confines): Promise<QueryRows> {
  if (signal?.aborted) throw new CancelledError();
  // With an empty environment there is no secret for a query to find.
  const child = fork(new URL('./process.js', import.meta.url), {
    cwd: folder,
    env: {},
    execArgv: [],
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  const ended = new Promise((resolve) => child.once('exit', resolve).once('error', resolve));
  const settled = new AbortController();
  try {
    return await new Promise<QueryRows>((resolve, reject) => {
      const tooSlow = pastLimit(
        `the query took longer than ${seconds} s`,
        words`Simplify it, or raise ${{ key: 'timeoutSeconds', flag: '--timeout' }}.`,
        'Ask for less. The command "daybook sql" has higher limits.',
      );
      const timer = setTimeout(() => reject(tooSlow), seconds * 1000);
      settled.signal.addEventListener('abort', () => clearTimeout(timer));
      signal?.addEventListener('abort', () => reject(new CancelledError()), { signal: settled.signal });
      child.on('error', reject);
      child.on('exit', () => reject(pastLimit('the query was stopped: it needs too much memory', 'Select less.')));
      child.on('message', (reply: QueryReply) =>
        'result' in reply ? resolve(reply.result) : reject(reviveFailure(reply.failure)),
      );
      child.send(request);
    });
  } finally {
    settled.abort();
    child.kill('SIGKILL');
    await ended;
  }
}
