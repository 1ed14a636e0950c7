import { createHash } from 'node:crypto';
import { existsSync, lstatSync, readFileSync, readlinkSync, writeFileSync } from 'node:fs';
import { lstat, readdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { InputError } from '../core/errors.js';
import { together } from '../core/together.js';
import { hashFile, syncToDisk } from './files.js';

/** Lists what daybook wrote in a folder, in the form that `sha256sum -c` reads. */
const RECEIPT = '.daybook.sha256';
/** Holds the name of the job whose result is in the folder, if that job has a name. */
const OWNER = '.daybook.job';
// File managers drop these into any folder that they show.
const DISPOSABLE = new Set([RECEIPT, '.DS_Store', 'Thumbs.db']);

async function filesUnder(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  const files = entries.filter((entry) => !entry.isDirectory() && !DISPOSABLE.has(entry.name));
  return files.map((file) => relative(folder, join(file.parentPath, file.name))).sort();
}

/** Writes the folder's receipt and puts everything in it on the disk. */
export async function finishFolder(folder: string, job?: string): Promise<void> {
  if (job !== undefined) await writeFile(join(folder, OWNER), `${job}\n`);
  const names = await filesUnder(folder);
  const lines = await together(
    names.map(async (name) => {
      const [sha256] = await together([hashFile(join(folder, name)), syncToDisk(join(folder, name))]);
      return `${sha256}  ${name}\n`;
    }),
  );
  await writeFile(join(folder, RECEIPT), lines.join(''), { flush: true });
  const subfolders = new Set(['.', ...names.map((name) => join(name, '..'))]);
  for (const subfolder of subfolders) await syncToDisk(join(folder, subfolder));
}

/** Replaces some text in one file of a finished folder, and keeps the receipt true. */
export function replaceInFile(folder: string, name: string, from: string, to: string): void {
  const before = readFileSync(join(folder, name), 'utf8');
  if (!before.includes(from)) return;
  const after = before.replaceAll(from, to);
  const lineOf = (text: string): string => `${createHash('sha256').update(text).digest('hex')}  ${name}\n`;
  const receipt = readFileSync(join(folder, RECEIPT), 'utf8').replace(lineOf(before), () => lineOf(after));
  writeFileSync(join(folder, name), after, { flush: true });
  writeFileSync(join(folder, RECEIPT), receipt, { flush: true });
}

/** The hash of each file that daybook wrote in a folder, by its name. */
export function readReceipt(folder: string): Map<string, string> {
  const path = join(folder, RECEIPT);
  const lines = existsSync(path) ? readFileSync(path, 'utf8').split('\n') : [];
  return new Map(lines.map((line) => [line.slice(66), line.slice(0, 64)]));
}

function refusal(folder: string, problem: string): InputError {
  const remedy = 'Choose a new or empty folder for the results. Nothing was changed there.';
  return new InputError({ code: 'output_in_use', at: { file: folder }, problem, remedy });
}

export function assertAbsent(folder: string): void {
  if (existsSync(folder)) throw refusal(folder, 'the output folder already exists');
}

function isLink(path: string): boolean {
  try {
    return lstatSync(path).isSymbolicLink();
  } catch {
    return false;
  }
}

/** Such a link often leads to a share that is not mounted, so making its target would hide the results. */
export function assertNoDanglingLink(folder: string): void {
  if (existsSync(folder)) return;
  if (!isLink(folder)) {
    if (dirname(folder) !== folder) assertNoDanglingLink(dirname(folder));
    return;
  }
  throw new InputError({
    code: 'output_not_writable',
    at: { file: folder },
    problem: `this is a link to ${readlinkSync(folder)}, which does not exist`,
    remedy: 'Mount or make that folder, or choose another for the results.',
  });
}

/** A named job's folder takes only that job's results. */
export async function assertOwnedBy(folder: string, job: string | undefined): Promise<void> {
  const path = join(folder, OWNER);
  const owner = existsSync(path) ? (await readFile(path, 'utf8')).slice(0, -1) : job;
  if (owner === job) return;
  throw new InputError({
    code: 'output_in_use',
    at: { file: folder },
    problem: `it holds the result of another job, "${owner}"`,
    remedy: 'Give each job a folder of its own, or remove this one if that job no longer uses it. Nothing was changed.',
  });
}

/** Passes only if replacing the folder would lose nothing but daybook's own, unedited output. */
export async function assertReplaceable(folder: string, { byHash }: { byHash: boolean }): Promise<void> {
  if (!existsSync(folder)) return;
  if (!(await lstat(folder)).isDirectory()) throw refusal(folder, 'this is a file, and the results need a folder');
  const receipt = readReceipt(folder);

  // The top level first, so that a large folder of something else is not walked.
  const ours = new Set([...receipt.keys()].map((name) => name.split('/')[0]));
  const stranger = (await readdir(folder)).find((name) => !ours.has(name) && !DISPOSABLE.has(name));
  if (stranger) throw refusal(folder, `it holds ${stranger}, which daybook did not write`);

  for (const name of await filesUnder(folder)) {
    if (!receipt.has(name)) throw refusal(folder, `it holds ${name}, which daybook did not write`);
    if (byHash && (await hashFile(join(folder, name))) !== receipt.get(name)) {
      throw refusal(folder, `${name} was edited after daybook wrote it`);
    }
  }
}
