import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { hasCode } from '../../../core/errors.js';
import { Select } from '../../parts/controls.js';
import { Grid } from '../../parts/grid.js';
import { Card } from '../../parts/layout.js';
import { recordColumns } from '../../parts/records.js';
import { Loading, Problem } from '../../parts/states.js';
import { size } from '../../words.js';
import { changeFile, removeFiles } from './draft.js';
import { refusalOf } from './file-fault.js';
import { WritingFields } from './file-settings.js';
import { FileTotals } from './file-totals.js';
import { daysInWords } from './inputs.js';
import { isKind, KINDS, kindOf, missingFrom } from './kinds.js';
import { LayoutForm } from './layout-form.js';
import type { Plan, PlannedFile } from './plan.js';
import type { Preview } from './previews.js';
import { confirmProposal, isUnknown, propose, proposeChange } from './proposals.js';

interface FileProps {
  file: PlannedFile;
  plan: Plan;
}

const OWN_LAYOUT = 'layout:';

/** Answers what can be answered without a person: how an earlier download was written, and what the file likely is. */
function useFirstAnswers({ file, plan }: FileProps): void {
  const { id, preview, settings, earlierSettings, proposal } = file;
  // The others show the likely currency.
  const isSettled = plan.files.every((each) => each.preview.data ?? each.preview.error);
  useEffect(() => {
    const { fault, table } = preview.data ?? {};
    if (preview.isLoading || !fault) return;
    const needed = (['encoding', 'sheet'] as const).find((name) => fault.option === `reading.${name}`);
    if (needed && settings[needed] === undefined && earlierSettings[needed]) {
      changeFile(id, { settings: { ...settings, [needed]: earlierSettings[needed] } });
    } else if (isUnknown(preview.data) && table && !proposal && !settings.layout && isSettled) {
      propose(file, table.suggestion.likely, plan);
    }
  }, [preview.data, preview.isLoading, isSettled, proposal === undefined]);
}

function KindChoice({ file, plan }: FileProps): JSX.Element {
  const { id, name, role, settings, proposal, preview } = file;
  const kinds = Object.entries(KINDS).filter(([kind]) => preview.data?.table || kind === 'bank lines');
  const names = new Set(plan.options.layouts?.map((layout) => layout.name));
  const options: [string, string][] = [
    ['', 'Whatever its header shows'],
    ...kinds.map(([kind, { label }]): [string, string] => [kind, label]),
    ...[...names].map((layout): [string, string] => [OWN_LAYOUT + layout, `A file of ${layout}`]),
  ];
  const byRole = role === 'bank' ? 'bank lines' : '';
  const settled = settings.layout ? OWN_LAYOUT + settings.layout : byRole;
  function choose(choice: string): void {
    const layout = choice.slice(OWN_LAYOUT.length);
    if (isKind(choice)) propose(file, choice, plan);
    else changeFile(id, { role: 'input', proposal: undefined, settings: { ...settings, layout } });
  }
  const value = proposal ? kindOf(proposal.layout) : settled;
  return <Select label={`Read ${name} as`} value={value} options={options} onChange={choose} />;
}

function NamesakeNotice({ file: { id, namesake } }: Pick<FileProps, 'file'>): JSX.Element | null {
  if (!namesake) return null;
  const { of, isReplaced } = namesake;
  const earlier = `the earlier file of this name${of.days ? `, for ${daysInWords(of.days)}` : ''}`;
  return (
    <p class={isReplaced ? 'notice warn' : 'namesake row quiet'}>
      <span>{isReplaced ? `It replaces ${earlier}.` : `It counts beside ${earlier}.`}</span>
      <button type="button" class="small" onClick={() => changeFile(id, { replaces: !isReplaced })}>
        {isReplaced ? 'Keep both' : 'Replace that one'}
      </button>
    </p>
  );
}

function Confirmation({ file, plan }: FileProps): JSX.Element | null {
  const { id, proposal, preview } = file;
  if (!proposal) return null;
  const { noun } = KINDS[kindOf(proposal.layout)];
  const missing = missingFrom(proposal.layout);
  const isNew = proposal.index === null && !proposal.overrides;
  const task = missing.length > 0 ? `Still to choose: ${missing.join(', ')}.` : 'Check its totals and its columns.';
  const isReady = missing.length === 0 && !preview.isLoading && Boolean(preview.data?.read);
  return (
    <div class="notice busy confirmation">
      <span>
        {isNew && "daybook does not know this file's columns yet. "}
        {task}
      </span>
      <span class="row">
        {!isNew && (
          <button type="button" onClick={() => changeFile(id, { proposal: undefined })}>
            Cancel
          </button>
        )}
        <button type="button" class="primary" disabled={!isReady} onClick={() => confirmProposal(file, plan)}>
          Read it as {noun}
        </button>
      </span>
    </div>
  );
}

export const FirstRows = ({ name, table }: { name: string; table: NonNullable<Preview['table']> }): JSX.Element => (
  <Grid
    label={`First rows of ${name}`}
    rows={table.rows}
    columns={recordColumns(
      table.columns.map((column) => ({ name: column })),
      { isVerbatim: true },
    )}
  />
);

function Findings({ file, plan, found }: FileProps & { found: Preview }): JSX.Element {
  const { id, name, settings, proposal, preview } = file;
  const { read, fault, table, sheets } = found;
  const isIncomplete = proposal && missingFrom(proposal.layout).length > 0;
  const isAboutToPropose = isUnknown(found) && table && !settings.layout;
  const ownLayout = table?.layout ?? null;
  return (
    <div class="loaded" aria-busy={preview.isLoading}>
      <NamesakeNotice file={file} />
      <Confirmation file={file} plan={plan} />
      {fault && !isIncomplete && !isAboutToPropose && <Problem error={refusalOf(fault, Boolean(proposal))} />}
      {read && !isIncomplete && <FileTotals name={name} read={read} />}
      {proposal && table && <FirstRows name={name} table={table} />}
      {proposal && table && (
        <LayoutForm
          layout={proposal.layout}
          table={table}
          canRename={proposal.index === null || proposal.index >= plan.keptLayouts}
          onChange={(layout) => changeFile(id, { proposal: { ...proposal, layout } })}
        />
      )}
      <details open={fault?.option?.startsWith('reading.') || undefined}>
        <summary>{table && !proposal ? 'Its first rows, and how it is written' : 'How it is written'}</summary>
        <div class="stack more">
          {table && !proposal && <FirstRows name={name} table={table} />}
          <WritingFields
            settings={settings}
            sheets={sheets}
            onChange={(changes) => changeFile(id, { settings: { ...settings, ...changes } })}
          />
        </div>
      </details>
      {!proposal && ownLayout !== null && (
        <div class="row">
          <button type="button" onClick={() => proposeChange(file, ownLayout, plan)}>
            Change its columns
          </button>
        </div>
      )}
    </div>
  );
}

/** Removing a file does not bring back one that was dropped here and that it replaced. */
export const RemoveButton = ({ file: { id, name, namesake } }: Pick<FileProps, 'file'>): JSX.Element => (
  <button
    type="button"
    aria-label={`Remove ${name}`}
    onClick={() => removeFiles(namesake?.isReplaced && !namesake.of.isKept ? [id, namesake.of.id] : [id])}
  >
    Remove
  </button>
);

/** One file, as a reconciliation will read it. */
export function FileCard({ file, plan }: FileProps): JSX.Element {
  useFirstAnswers({ file, plan });
  const { data, error, reload } = file.preview;
  const { read } = data ?? {};
  const facts = [read?.days && daysInWords(read.days), read?.isStatement && 'bank statement', read?.how];
  const actions = (
    <>
      {data && <KindChoice file={file} plan={plan} />}
      <RemoveButton file={file} />
    </>
  );
  return (
    <Card title={file.name} about={[...facts.filter(Boolean), size(file.bytes)].join(' · ')} actions={actions}>
      {data && <Findings file={file} plan={plan} found={data} />}
      {error && <Problem error={error} onRetry={hasCode(error, 'unknown_upload') ? undefined : reload} />}
      {!data && !error && <Loading what="Reading" />}
    </Card>
  );
}
