import { createWriteStream, existsSync } from 'node:fs';
import { mkdir, rename, stat, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import type { PassThrough } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { hasCode, InputError, invariant, messageOf } from '../../core/errors.js';
import { writeOutput } from '../../files/write/output.js';
import { outcomeOf, overviewOf, replayableOutputOf } from '../../jobs/index.js';
import type { AuditOptions } from '../../runs/options.js';
import { readableRun } from '../../runs/readable-run.js';
import { reportOf } from '../../runs/report.js';
import { withExistingHome } from '../../runs/with-home.js';
import { hashFile, syncToDisk } from '../../store/files.js';
import type { Home } from '../../store/home.js';
import { withoutPruning } from '../../store/pruning-lock.js';
import type { Run } from '../../store/runs.js';
import {
  BUNDLE_FORMAT,
  type BundledRun,
  CHAIN_ENTRY,
  CHECKSUMS_ENTRY,
  evidenceEntries,
  MAX_LATER_ENTRIES,
  REPORT_ENTRY,
  RUN_ENTRY,
  resultEntry,
} from './layout.js';
import { bundleReport } from './report.js';

export interface Bundle {
  run: string;
  file: string;
  bytes: number;
  sha256: string;
  seal: string | null;
  /** The names in the zip. Those under `evidence/` are the raw inputs. */
  entries: string[];
}

interface Entry {
  name: string;
  path: string;
  sha256: string;
}

/** Writes one zip from which anyone can check a run. It holds the raw input files. */
export async function bundle(run: string, options: AuditOptions & { out: string }): Promise<Bundle> {
  const file = resolve(options.out);
  assertFree(file);
  return withExistingHome(options, (home) =>
    withoutPruning(
      home,
      async () => {
        const readable = await readableRun(home, run, options);
        const entries = await gatherEntries(home, readable, options.signal);
        await writeZip(home, entries, file, new Date(readable.startedAt / 1000), options.signal);
        return {
          run: readable.id,
          file,
          bytes: (await stat(file)).size,
          sha256: await hashFile(file),
          seal: home.seals.find('run', readable.id)?.seal ?? null,
          entries: entries.map(({ name }) => name),
        };
      },
      options.signal,
    ),
  );
}

function refusal(file: string, problem: string): InputError {
  const remedy = 'Name a new file, such as january.zip, in a folder that you can write to.';
  return new InputError({ code: 'output_in_use', at: { file }, problem, remedy });
}

function assertFree(file: string): void {
  if (existsSync(file)) throw refusal(file, 'this exists already, and a bundle replaces nothing');
}

async function gatherEntries(home: Home, run: Run, signal?: AbortSignal): Promise<Entry[]> {
  const basis = home.runSeals.basis(run.id);
  const report = reportOf(home, run);
  const entry = home.seals.find('run', run.id);
  invariant(entry, 'a readable run is sealed');

  const evidenceNames = evidenceEntries(basis.files);
  const evidence: Entry[] = [];
  for (const [sha256, name] of evidenceNames) {
    // A copy that fails this is not trusted by `open` either.
    await home.evidence.recheck(sha256);
    evidence.push({ name, sha256, path: await home.evidence.open({ name, sha256 }) });
  }

  const folder = home.workspaces.scratchFile();
  await mkdir(folder);
  const written = async (name: string, file = name): Promise<Entry> => {
    const path = join(folder, file);
    return { name, path, sha256: await hashFile(path) };
  };
  const text = (name: string, content: string): Promise<Entry> =>
    writeFile(join(folder, name), content).then(() => written(name));

  const output = await replayableOutputOf(home, run);
  await home.tables.withSession((session) => writeOutput(session, output, folder, { format: 'csv' }), signal);
  const counts = Object.fromEntries(output.tables.map(({ name, count }) => [name, count]));
  const bundled: BundledRun = { format: BUNDLE_FORMAT, run: basis, entry };
  const later = home.seals
    .all()
    .filter(({ position }) => position > entry.position)
    .slice(0, MAX_LATER_ENTRIES);
  const entries = await Promise.all([
    text(REPORT_ENTRY, bundleReport({ ...report, counts }, overviewOf(run, outcomeOf(home, run)), evidenceNames)),
    ...output.attachments.map(({ name }) => written(name)),
    text(RUN_ENTRY, `${JSON.stringify(bundled, null, 2)}\n`),
    ...(later.length > 0 ? [text(CHAIN_ENTRY, `${JSON.stringify(later, null, 2)}\n`)] : []),
    ...output.tables.map(({ name }) => written(resultEntry(name), `${name}.csv`)),
    ...evidence,
  ]);
  return [...entries, await text(CHECKSUMS_ENTRY, entries.map(({ name, sha256 }) => `${sha256}  ${name}\n`).join(''))];
}

async function writeZip(
  home: Home,
  entries: readonly Entry[],
  file: string,
  mtime: Date,
  signal?: AbortSignal,
): Promise<void> {
  const { ZipFile } = await import('yazl');
  const writeThrough = async (draft: string): Promise<void> => {
    const zip = new ZipFile();
    const bytes = zip.outputStream as PassThrough;
    zip.on('error', (error) => bytes.destroy(error));
    for (const { name, path } of entries) zip.addFile(path, name, { mtime, mode: 0o100600, compressionLevel: 1 });
    zip.end();
    await pipeline(bytes, createWriteStream(draft, { mode: 0o600, flush: true }), signal ? { signal } : {});
    assertFree(file);
    await rename(draft, file);
    await syncToDisk(dirname(file));
  };
  try {
    await home.publisher.withDraft(file, writeThrough);
  } catch (error) {
    if (!hasCode(error, 'EACCES', 'EPERM', 'EROFS', 'ENOTDIR', 'EEXIST')) throw error;
    throw refusal(file, `the bundle cannot be put here (${messageOf(error)})`);
  }
}
