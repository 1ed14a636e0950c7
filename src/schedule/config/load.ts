import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from 'yaml';
import { InputError, messageOf, spelledFault } from '../../core/errors.js';
import { BadValue } from '../../core/options/schema.js';
import { asKey, option, words } from '../../core/phrases.js';
import { throwIfSystemError } from '../../core/system-errors.js';
import { homePath } from '../../store/home.js';
import { checkConfig, type JobSettings } from './schema.js';
import { findSharedOutput } from './shared-output.js';

export interface ConfigOptions {
  /** The file that names the jobs. Default: `DAYBOOK_CONFIG`, or else `./daybook.yaml`. */
  config?: string | undefined;
  /** Default: `DAYBOOK_HOME`, or else `.daybook` beside that file. */
  home?: string | undefined;
}

export type NamedJob = JobSettings & {
  name: string;
  timezone: string;
  /** The folder that its paths are relative to. */
  folder: string;
};

// The parser's time grows with the square of both. A job takes a few hundred bytes.
const MAX_KIB = 128;
const MAX_ALIASES = 500;
const REMEDY = 'Correct the file; docs/reference/options.md lists every setting.';

export const configPath = ({ config }: ConfigOptions): string =>
  resolve(config || process.env.DAYBOOK_CONFIG || 'daybook.yaml');

/** Beside the file by default, so that a job has one memory from whichever folder cron starts it. */
export const homeFor = (options: ConfigOptions): string =>
  homePath(options.home || process.env.DAYBOOK_HOME || join(dirname(configPath(options)), '.daybook'));

export function loadJobs(options: ConfigOptions): NamedJob[] {
  const file = configPath(options);
  return parseJobs(readConfig(file), file);
}

export function loadJob(name: string, options: ConfigOptions): NamedJob {
  return findJob(loadJobs(options), name, configPath(options));
}

export function findJob(jobs: readonly NamedJob[], name: string, file: string): NamedJob {
  const job = jobs.find((candidate) => candidate.name === name);
  if (job) return job;
  const remedy = jobs.length > 0 ? `It has ${jobs.map((other) => other.name).join(', ')}.` : 'It has no jobs yet.';
  throw new InputError({ code: 'unknown_job', at: { file }, problem: `no job is named "${name}"`, remedy });
}

export function readConfig(file: string): string {
  if (!existsSync(file)) {
    const remedy = words`Write one with "daybook init", or name another with ${option('config')}.`;
    throw new InputError({ code: 'no_config', at: { file }, problem: 'no such file', remedy });
  }
  try {
    const stats = statSync(file);
    if (!stats.isFile() || stats.size > MAX_KIB * 1024) throw new Error(`it is not a file of at most ${MAX_KIB} KiB`);
    return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(file));
  } catch (error) {
    throwIfSystemError(error);
    const problem = `the file cannot be read (${messageOf(error)})`;
    throw new InputError({ code: 'bad_config', at: { file }, problem, remedy: 'Save it as YAML in UTF-8.' });
  }
}

export function parseJobs(source: string, file: string): NamedJob[] {
  const lineCounter = new LineCounter();
  const refusal = (offset: number, problem: string, remedy = REMEDY): InputError =>
    new InputError({ code: 'bad_config', at: { file, line: lineCounter.linePos(offset).line || 1 }, problem, remedy });

  const document = parseDocument(source, { schema: 'failsafe', merge: true, lineCounter, prettyErrors: false });
  const [syntax] = document.errors;
  if (syntax) throw refusal(syntax.pos[0], `this is not YAML: ${syntax.message}`);

  let aliases = 0;
  visit(document, {
    Alias(_key, alias) {
      const [offset = 0] = alias.range ?? [];
      if (++aliases > MAX_ALIASES) throw refusal(offset, `the file has more than ${MAX_ALIASES} aliases`);
      if (alias.resolve(document)) return;
      throw refusal(offset, `*${alias.source} needs quotes, or an anchor of that name above it`);
    },
  });

  let value: unknown;
  try {
    value = document.toJS({ maxAliasCount: 2 * MAX_ALIASES });
  } catch (error) {
    throw refusal(0, messageOf(error));
  }

  let config: ReturnType<typeof checkConfig>;
  try {
    config = checkConfig(value);
  } catch (error) {
    if (!(error instanceof BadValue)) throw error;
    const { path, reason } = error;
    const { problem, remedy } = spelledFault(error.fault, asKey);
    const key = path.join('.') || 'the file';
    throw refusal(offsetOf(document, path), `${key}: ${reason ?? problem}`, reason ? REMEDY : remedy);
  }

  const { timezone, jobs } = config;
  const folder = dirname(file);
  const named = Object.entries(jobs).map(([name, job]) => ({
    ...job,
    name,
    folder,
    timezone: job.timezone ?? timezone,
  }));
  const shared = findSharedOutput(named);
  if (!shared) return named;
  const path = ['jobs', shared.name, 'out'];
  const remedy = 'A result replaces its whole folder, so give each job a folder of its own.';
  throw refusal(offsetOf(document, path), `${path.join('.')}: ${shared.problem}`, remedy);
}

/** Where a setting is written or, if it is absent, the nearest one around it. */
function offsetOf(document: Document, path: readonly PropertyKey[]): number {
  if (path.length === 0) return 0;
  const [outer, key] = [path.slice(0, -1), path.at(-1)];
  const parent = document.getIn(outer, true);
  let node: unknown;
  if (isMap(parent)) node = parent.items.find((pair) => isScalar(pair.key) && pair.key.value === key)?.key;
  if (isSeq(parent)) node = parent.items[Number(key)];
  return (isNode(node) ? node.range?.[0] : undefined) ?? offsetOf(document, outer);
}
