import { isReconciliation } from '../../jobs.js';
import type { Draft } from './draft.js';
import { missingFrom } from './kinds.js';
import type { Plan, PlannedFile } from './plan.js';

/** Something that stops the run. */
export interface Obstacle {
  text: string;
  /** The id of the file's card. */
  file?: string;
}

function obstacleIn({ name, preview, proposal }: PlannedFile, { currencies }: Plan): string | undefined {
  if (preview.isLoading) return `${name} is still being read.`;
  if (proposal && missingFrom(proposal.layout).length > 0) return `Choose the columns of ${name}.`;
  if (proposal) return `Confirm what ${name} is.`;
  if (!preview.data?.read) return `${name} cannot be read. Correct it or remove it.`;
  const lacksCurrency = preview.data.read.isStatement && preview.data.read.totals.some(({ currency }) => !currency);
  if (lacksCurrency && currencies.length > 1) return `${name} names no currency. Give it under "More settings".`;
  return undefined;
}

export function obstaclesOf(draft: Draft, plan: Plan, others: { sending: number; jobNames: string[] }): Obstacle[] {
  const reconciles = isReconciliation(draft);
  const isNew = draft.addsTo === null;
  const general = [
    others.sending > 0 && 'Files are still being uploaded.',
    others.sending + plan.files.length + plan.kept.length === 0 && 'Add at least one file.',
    reconciles && plan.cutoff === '' && 'Give a cutoff, with its date and its time.',
    isNew && draft.name.trim() === '' && 'Give the job a name.',
    isNew &&
      reconciles &&
      others.jobNames.includes(draft.name.trim()) &&
      `There is a job named "${draft.name.trim()}" already. Add the files to it, or give another name.`,
  ];
  const ofFiles = (reconciles ? plan.files : []).flatMap((file) => {
    const text = obstacleIn(file, plan);
    return text ? { text, file: file.id } : [];
  });
  return [...ofFiles, ...general.flatMap((text) => (text ? { text } : []))];
}
