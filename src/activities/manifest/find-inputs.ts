import { realpathSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, relative, resolve, sep } from 'node:path';
import { asOneError, hasCode, InputError, messageOf } from '../../core/errors.js';
import { jobOf } from '../../jobs/index.js';
import { readReceipt } from '../../store/output-folder.js';
import { type InputPath, isObjectUrl, type RunRequest } from '../../store/request.js';
import type { ListedObject } from '../../store/s3.js';
import { MAX_FILES, tooManyFiles } from './file-limit.js';

export interface FoundFile {
  role: string;
  name: string;
  path: string;
  /** Set for an `s3://` path. */
  object?: ListedObject;
}

const CHECK_PATH = 'Check the path and run again.';

// What systems and editors leave beside data files.
const CLUTTER = /^(~\$.*|_SUCCESS|_(common_)?metadata|Thumbs\.db|desktop\.ini)$/i;
const NOT_DATA = /\.(md|ya?ml|pdf|html?|docx?|png|jpe?g|part|partial|crdownload)$/i;

/** Whether a file that was found in a folder is read. One that a person may have meant to give gets a notice. */
export function isDataFile(name: string, notices: Set<string>): boolean {
  if (CLUTTER.test(basename(name))) return false;
  if (NOT_DATA.test(name)) notices.add(`${name} was passed over: it is not a finished data file.`);
  return !NOT_DATA.test(name);
}

const isInside = (folder: string, path: string): boolean => path.startsWith(folder + sep);

function displayName(cwd: string, path: string): string {
  if (isObjectUrl(path)) return path;
  const name = relative(cwd, path);
  return name.startsWith('..') || isAbsolute(name) ? path : name;
}

/** Tells the results of earlier runs and closes, which a folder of downloads may hold, by their folders' receipts. */
function ownResults(cwd: string, notices: Set<string>): (path: string) => boolean {
  const receipts = new Map<string, Map<string, string>>();
  return (path) => {
    const folder = dirname(path);
    const receipt = receipts.get(folder) ?? readReceipt(folder);
    receipts.set(folder, receipt);
    if (!receipt.has(basename(path))) return false;
    notices.add(`The files that daybook wrote in ${displayName(cwd, folder) || '.'} were passed over.`);
    return true;
  };
}

/** Expands a request's paths into files, each once per role. `home` and the run's output are never taken for input. */
export async function findInputs(
  request: RunRequest,
  home: string,
  signal: AbortSignal,
): Promise<{ files: FoundFile[]; notices: string[] }> {
  const { cwd, inputs, out } = request;
  const files = new Map<string, FoundFile>();
  const notices = new Set<string>();
  const { catchAllRole } = jobOf(request);
  const isOwnResult = ownResults(cwd, notices);
  const isCandidateFor = ({ role }: InputPath, path: string): boolean => {
    if (isInside(home, path) || (out && isInside(out.folder, path))) return false;
    // Under another role, one job's results may be meant as the input of the next.
    if (role === catchAllRole && isOwnResult(path)) return false;
    return isDataFile(displayName(cwd, path), notices);
  };

  const errors: unknown[] = [];
  for (const input of inputs) {
    const isCandidate = (path: string): boolean => isCandidateFor(input, path);
    try {
      const found = isObjectUrl(input.path)
        ? await expandObjects(input, isCandidate, signal)
        : (await expand(input, cwd, isCandidate)).map((path) => ({ path }));
      for (const file of found) {
        const identity = `${input.role}:${'object' in file ? file.path : realpathSync.native(file.path)}`;
        const name = input.name ?? displayName(cwd, file.path);
        if (!files.has(identity)) files.set(identity, { role: input.role, name, ...file });
      }
    } catch (error) {
      errors.push(explainUnreadable(error, input.path));
      // An object store that is out of reach would keep each further input waiting too.
      if (!(errors.at(-1) instanceof InputError)) break;
    }
  }
  if (errors.length > 0) throw asOneError(errors);
  if (catchAllRole) dropNamedElsewhere(files, catchAllRole);
  if (files.size > MAX_FILES) throw tooManyFiles();
  return { files: [...files.values()], notices: [...notices] };
}

/** A folder given as `--input` may hold a file that another flag names, which is then read as that flag says. */
function dropNamedElsewhere(files: Map<string, FoundFile>, catchAllRole: string): void {
  for (const [identity, { role }] of files) {
    if (role !== catchAllRole) files.delete(catchAllRole + identity.slice(role.length));
  }
}

async function expand(input: InputPath, cwd: string, isCandidate: (path: string) => boolean): Promise<string[]> {
  const refusal = (code: string, problem: string, remedy = CHECK_PATH): InputError =>
    new InputError({ code, at: { file: input.path }, problem, remedy });
  if (input.path === '') throw refusal('missing_input', `the path for the ${input.role} input is empty`);

  const path = resolve(cwd, input.path);
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats?.isFile()) return [path];
  if (stats && !stats.isDirectory()) throw refusal('unreadable_file', 'this is a pipe or a device, not a saved file');

  const { isDynamicPattern, matchingFiles } = await import('./matching-files.js');
  if (!stats && !isDynamicPattern(input.path)) throw refusal('missing_input', 'no such file or folder');
  const matches = stats ? matchingFiles('**', path) : matchingFiles(input.path, cwd);
  const paths = matches.filter(isCandidate);
  if (paths.length > 0) return paths;
  if (!stats) throw refusal('missing_input', 'the pattern matches no file');
  const remedy = `${CHECK_PATH} If there is nothing yet, leave this input out, or put in a file with only the header.`;
  throw refusal('missing_input', 'the folder holds no data file', remedy);
}

async function expandObjects(
  input: InputPath,
  isCandidate: (path: string) => boolean,
  signal: AbortSignal,
): Promise<{ path: string; object: ListedObject }[]> {
  const { findObjects } = await import('./object-inputs.js');
  const objects = (await findObjects(input.path, signal)).filter(({ url }) => url === input.path || isCandidate(url));
  if (objects.length > 0) return objects.map((object) => ({ path: object.url, object }));
  const problem = 'no data file is there';
  throw new InputError({ code: 'missing_input', at: { file: input.path }, problem, remedy: CHECK_PATH });
}

export function explainUnreadable(error: unknown, file: string): unknown {
  if (!hasCode(error, 'ENOENT', 'EACCES', 'ENOTDIR', 'ELOOP', 'EISDIR', 'ENAMETOOLONG')) return error;
  const problem = `the file cannot be read (${messageOf(error)})`;
  return new InputError({
    code: 'unreadable_file',
    at: { file },
    problem,
    remedy: 'Check the path and its permissions.',
  });
}
