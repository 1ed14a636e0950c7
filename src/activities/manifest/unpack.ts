import { rm } from 'node:fs/promises';
import { InputError } from '../../core/errors.js';
import { isZip, unzipped } from '../../files/read/zip.js';
import type { StepContext } from '../../steps/step.js';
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

async function keepContents(
  { home, signal }: StepContext,
  archive: KeptFile,
  notices: Set<string>,
): Promise<KeptFile[]> {
  const source = { name: archive.name, path: await home.evidence.open(archive) };
  const files: KeptFile[] = [];
  for (const { name, path } of await unzipped(source, () => home.workspaces.scratchFile(), signal)) {
    if (isDataFile(name, notices))
      files.push({ ...archive, name, ...(await home.evidence.keep(path, { reread: true })) });
    await rm(path);
  }
  if (files.length > 0) return files;
  throw new InputError({
    code: 'missing_input',
    at: { file: archive.name },
    problem: 'the archive holds no data file',
    remedy: 'Download the report again as CSV.',
  });
}
