// What a draft comes to: how each file is to be read, which files count, and what still stops the run.
import type { FileSettings } from '../../../reconcile/per-file.js';
import type { UploadedRun } from '../../../server/api/uploading.js';
import type { JobFile, UploadJob, UploadRole } from '../../../server/upload-jobs.js';
import type { LayoutFile } from '../../../sources/own/layout-file.js';
import type { Draft, DraftFile, DraftOptions, Proposal } from './draft.js';
import { missingFrom } from './kinds.js';
import { areOfOneSeries, type DatedFile, type Namesake, namesakeOf } from './namesakes.js';
import { type PreviewState, usePreviews } from './previews.js';
import { suggestedBeginning, suggestedCutoff } from './suggested-days.js';

export interface PlannedFile extends DraftFile {
  role: UploadRole;
  /** How an earlier download of its kind is written, in case this one cannot be opened without it. */
  earlierSettings: FileSettings;
  preview: PreviewState;
  namesake?: Namesake | undefined;
}

export interface Plan {
  options: DraftOptions;
  cutoff: string;
  /** The new files, without those that a later one replaces. */
  files: PlannedFile[];
  /** The job's files that go on counting. */
  kept: JobFile[];
  /** How many of the layouts its earlier runs had. */
  keptLayouts: number;
  /** Those that the new files name. */
  currencies: string[];
}

/** Without what was cleared in the form. */
export const filled = <Values extends object>(values: Values): Values =>
  Object.fromEntries(Object.entries(values).filter(([, value]) => (value ?? '') !== '')) as Values;

export function withProposal(layouts: readonly LayoutFile[] = [], { layout, index }: Proposal): LayoutFile[] {
  return index === null ? [...layouts, layout] : layouts.with(index, layout);
}

/** A file is read as the last of its kind was. A wrong encoding or sheet would go unseen, so those wait for a fault. */
function inheriting(file: DraftFile, earlier: readonly (JobFile | DraftFile)[]): Omit<PlannedFile, 'preview'> {
  const model = earlier.findLast(({ name }) => areOfOneSeries(name, file.name));
  const { encoding, sheet, ...inherited } = model?.settings ?? {};
  const role = file.role ?? model?.role ?? 'input';
  return { ...file, role, settings: { ...inherited, ...file.settings }, earlierSettings: { encoding, sheet } };
}

function previewRequest({ role, settings, proposal }: Omit<PlannedFile, 'preview'>, options: DraftOptions): object {
  const { timezone, layouts, currency, reading, mappings, orderKey } = options;
  const usual = { role, settings: filled(settings), timezone, layouts, currency, reading, mappings, orderKey };
  if (!proposal || missingFrom(proposal.layout).length > 0) return usual;
  const own = { ...filled(settings), layout: proposal.layout.name };
  return { ...usual, role: 'input', settings: own, layouts: withProposal(layouts, proposal) };
}

/** Gives each file its namesake, and drops those that are replaced. */
function withoutReplaced(kept: readonly JobFile[], added: readonly PlannedFile[]): Pick<Plan, 'files' | 'kept'> {
  let standing: (DatedFile & { drop?: number })[] = kept.map((file) => ({ ...file, isKept: true }));
  const files = added.map((file) => {
    const dated = { ...file, days: file.preview.data?.read?.days ?? null };
    const isKnown = file.preview.data !== undefined || file.preview.error !== undefined;
    const earlier = isKnown ? standing.filter(({ drop }) => drop !== file.drop) : [];
    const found = namesakeOf(dated, earlier);
    const namesake = found && { ...found, isReplaced: file.replaces ?? found.isReplaced };
    standing = [...standing.filter(({ id }) => !(namesake?.isReplaced && id === namesake.of.id)), dated];
    return { ...file, namesake };
  });
  const stands = ({ id }: { id: string }): boolean => standing.some((file) => file.id === id);
  return { files: files.filter(stands), kept: kept.filter(stands) };
}

export function usePlan(draft: Draft, job: UploadJob | undefined): Plan {
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  const options: DraftOptions = filled({ timezone: timeZone, ...job?.options, ...draft.options });
  const jobFiles = job?.files ?? [];
  const added = draft.files.map((file) =>
    inheriting(file, [...jobFiles, ...draft.files.filter(({ drop }) => drop < file.drop)]),
  );
  const previews = usePreviews(Object.fromEntries(added.map((file) => [file.id, previewRequest(file, options)])));
  const { files, kept } = withoutReplaced(
    jobFiles.filter(({ name }) => !draft.leftOut.includes(name)),
    added.map((file) => ({ ...file, preview: previews[file.id] as PreviewState })),
  );

  const readings = files.flatMap(({ preview }) => preview.data?.read ?? []);
  const currencies = new Set(readings.flatMap(({ totals }) => totals.flatMap(({ currency }) => currency ?? [])));
  const days = [...readings, ...kept].flatMap((each) => each.days ?? []);
  const cutoff = draft.cutoff ?? suggestedCutoff(days.map(({ last }) => last));
  if (!job && draft.options.from === undefined) {
    options.from = suggestedBeginning(
      days.map(({ first }) => first),
      cutoff,
    );
  }
  const keptLayouts = (job?.options as DraftOptions | undefined)?.layouts?.length ?? 0;
  return { options, cutoff, files, kept, keptLayouts, currencies: [...currencies] };
}

export function requestOf(draft: Draft, { options, cutoff, files, kept }: Plan): UploadedRun {
  const all = [...kept, ...files].map(({ id, role, settings }) => ({ id, role, settings: filled(settings) }));
  return { ...options, job: draft.job, name: draft.addsTo ?? draft.name, cutoff, files: all };
}
