// Saying what a file is. The answer becomes a layout of the job, by which later downloads are recognised.
import { type LayoutFile, processorOf } from '../../../sources/own/layout-file.js';
import type { FileKind } from '../../../sources/own/suggestion.js';
import { changeDraft, changeFile, changeOptions, currentDraft } from './draft.js';
import { kindOf } from './kinds.js';
import { type Plan, type PlannedFile, withProposal } from './plan.js';
import type { Preview } from './previews.js';

/** A first line that is a record differs from file to file, and may name a customer. */
const isHeader = (columns: readonly string[]): boolean => !columns.some((name) => /@|^[-+]?\d+[-/.,]\d/.test(name));

function withFreeName(layout: LayoutFile, others: readonly LayoutFile[] = []): LayoutFile {
  const taken = new Set(others.map(({ name }) => processorOf(name)));
  let { name } = layout;
  for (let number = 2; taken.has(processorOf(name)); number++) name = `${layout.name.slice(0, 36)} ${number}`;
  return { ...layout, name };
}

/** A file that names no currency is likely to be in that of the others. */
function withCurrency(layout: LayoutFile, { currencies, options }: Plan): LayoutFile {
  const value = options.currency ?? currencies[0];
  if (!value || 'currency' in layout.columns || kindOf(layout) === 'bank lines') return layout;
  return { ...layout, columns: { ...layout.columns, currency: { value } } };
}

export const isUnknown = (preview: Preview | undefined): boolean => preview?.fault?.code === 'unknown_layout';

export function propose(file: PlannedFile, kind: FileKind, plan: Plan): void {
  const { table } = file.preview.data ?? {};
  const settings = { ...file.settings, layout: '' };
  if (!table || (kind === 'bank lines' && !isHeader(table.columns))) {
    changeFile(file.id, { role: 'bank', settings, proposal: undefined });
    return;
  }
  const layout = withCurrency(withFreeName(table.suggestion.drafts[kind], plan.options.layouts), plan);
  const overrides = file.proposal?.overrides ?? !isUnknown(file.preview.data);
  changeFile(file.id, { role: 'input', settings, proposal: { layout, index: null, overrides } });
}

export function proposeChange(file: PlannedFile, index: number, { options }: Plan): void {
  const layout = options.layouts?.[index];
  if (layout) changeFile(file.id, { proposal: { layout, index, overrides: Boolean(file.settings.layout) } });
}

export function confirmProposal({ id, proposal, settings }: PlannedFile, { options }: Plan): void {
  if (!proposal) return;
  const { layout, overrides } = proposal;
  // Other files with these columns are now recognised.
  const isAnswered = (other: LayoutFile | undefined): boolean => String(other?.header) === String(layout.header);
  const files = currentDraft().files.map((file) =>
    isAnswered(file.proposal?.layout) ? { ...file, proposal: undefined } : file,
  );
  changeDraft({ files });
  changeOptions({ layouts: withProposal(options.layouts, proposal) });
  changeFile(id, { proposal: undefined, settings: { ...settings, layout: overrides ? layout.name : '' } });
}
