import { rm } from 'node:fs/promises';
import { InputError } from '../../core/errors.js';
import { isZip, unzipped } from '../../files/read/zip.js';
import type { StepContext } from '../../steps/step.js';
import type { ArchiveEntry } from '../../store/archives.js';
import type { KeptFile } from '../../store/manifests.js';
import { MAX_FILES, tooManyFiles } from './file-limit.js';
import { isDataFile } from './find-inputs.js';

/** A ZIP archive is a folder: each of its data files takes its place, as evidence of its own. */
export async function withArchivesUnpacked(
  context: StepContext,
  kept: readonly KeptFile[],
  notices: Set<string>,
): Promise<KeptFile[]> {
  const files: KeptFile[] = [];
  for (const file of kept) {
    files.push(...(isZip(file.name) ? await keepContents(context, file, notices) : [file]));
    if (files.length > MAX_FILES) throw tooManyFiles();
  }
  return files;
}

/** What an earlier run found in the same archive, if the evidence still holds all of it. */
async function knownEntries({ home, run }: StepContext, archive: KeptFile): Promise<ArchiveEntry[] | undefined> {
  const entries = run.request.full ? undefined : home.archives.recall(archive.sha256);
  for (const { content } of entries ?? []) {
    if (content && !(await home.evidence.holds(content.sha256))) return undefined;
  }
  return entries;
}

async function unpack({ home, signal }: StepContext, archive: KeptFile): Promise<ArchiveEntry[]> {
  const source = { name: archive.name, path: await home.evidence.open(archive) };
  const entries: ArchiveEntry[] = [];
  for (const { name, path } of await unzipped(source, () => home.workspaces.scratchFile(), signal)) {
    const content = isDataFile(name, new Set()) && (await home.evidence.keep(path, { reread: true }));
    entries.push({ name: name.slice(`${archive.name}/`.length), ...(content && { content }) });
    await rm(path);
  }
  if (entries.some(({ content }) => content)) home.archives.remember(archive.sha256, entries);
  return entries;
}

async function keepContents(context: StepContext, archive: KeptFile, notices: Set<string>): Promise<KeptFile[]> {
  const files: KeptFile[] = [];
  for (const entry of (await knownEntries(context, archive)) ?? (await unpack(context, archive))) {
    const name = `${archive.name}/${entry.name}`;
    if (isDataFile(name, notices) && entry.content) files.push({ ...archive, name, ...entry.content });
  }
  if (files.length > 0) return files;
  throw new InputError({
    code: 'missing_input',
    at: { file: archive.name },
    problem: 'the archive holds no data file',
    remedy: 'Download the report again as CSV.',
  });
}
