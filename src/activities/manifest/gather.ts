import pLimit from 'p-limit';
import { together } from '../../core/together.js';
import type { StepContext } from '../../steps/step.js';
import type { KeptFile } from '../../store/manifests.js';
import { explainUnreadable, type FoundFile } from './find-inputs.js';
import { withArchivesUnpacked } from './unpack.js';

const COPIES_AT_ONCE = 8;

/** Copies files into the evidence, with each archive's contents in its place. */
export async function gather(context: StepContext, files: FoundFile[], notices: Set<string>): Promise<KeptFile[]> {
  return withArchivesUnpacked(context, await keepAll(context, files), notices);
}

async function keepAll(context: StepContext, files: FoundFile[]): Promise<KeptFile[]> {
  const { home, run, signal } = context;
  const limit = pLimit(COPIES_AT_ONCE);
  const keep = async ({ object, ...file }: FoundFile): Promise<KeptFile> => {
    signal.throwIfAborted();
    if (object) {
      const { keepObject } = await import('./object-inputs.js');
      return { ...file, ...(await keepObject(context, object)) };
    }
    try {
      return { ...file, ...(await home.evidence.keep(file.path, { reread: run.request.full })) };
    } catch (error) {
      throw explainUnreadable(error, file.name);
    }
  };
  return together(files.map((file) => limit(keep, file)));
}
