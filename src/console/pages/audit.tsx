import type { JSX } from 'preact';
import type { Replay, Verification } from '../../audit/index.js';
import { plural, someOf } from '../../core/words.js';
import type { LiveRun } from '../../server/run-view.js';
import { ofRun, type Wire } from '../api.js';
import { isReconciliation, JOBS } from '../jobs.js';
import { DownloadButton, Field } from '../parts/controls.js';
import { Differences } from '../parts/differences.js';
import { Grid } from '../parts/grid.js';
import { Card } from '../parts/layout.js';
import { RunScope } from '../parts/run-scope.js';
import { Notices } from '../parts/states.js';
import { TaskForm } from '../parts/task-form.js';
import { inPlainWords } from '../plain-words.js';
import { time, words } from '../words.js';

function verdictOf({ ok, identical, otherCutoff, timezone, alterations, newerRules }: Wire<Replay>): string {
  if (!ok && alterations.length === 0 && newerRules.length > 0) return "Today's rules give other rows";
  if (!ok) return 'The replay does not match the record';
  if (otherCutoff)
    return `As of ${time(otherCutoff, timezone)}, the same files give ${identical ? 'the same' : 'other'} rows`;
  return 'Identical: every row was reproduced';
}

const Replayed = ({ replay }: { replay: Wire<Replay> }): JSX.Element => (
  <div class="stack">
    <p class={replay.ok ? 'verdict good' : 'verdict bad'}>{verdictOf(replay)}</p>
    <Notices notices={replay.alterations} />
    {replay.changedRules.length > 0 && (
      <Notices notices={[`The rules have changed since daybook ${replay.versions.run} made this run.`]} />
    )}
    <Notices notices={replay.newerRules.map(({ release, rule }) => `Since daybook ${release}: ${rule}`)} />
    {replay.notCompared.length > 0 && (
      <Notices notices={[`Not compared, since the run does not have them: ${replay.notCompared.join(', ')}.`]} />
    )}
    {replay.rebuilt && <Notices notices={['The stored rows were rebuilt from the evidence after damage.']} />}
    <Differences tables={replay.tables} sides={['Stored', 'Replayed']} isVerbatim={JOBS[replay.job].isVerbatim} />
  </div>
);

function findingsOf({ ok, checked, pruned, rebuilt }: Wire<Verification>, keptSeal: boolean): string[] {
  const counts = [
    plural(checked.seals, 'seal'),
    plural(checked.runs, 'run'),
    plural(checked.decisions, 'decision'),
    plural(checked.evidence, 'stored file'),
  ];
  const ofSeal = keptSeal
    ? 'Your seal was found, and all that was sealed up to it is unchanged.'
    : 'Only a seal kept elsewhere can show that the history was not rewritten whole. Paste one above.';
  return [
    `Checked ${counts.join(', ')} and ${plural(checked.checkpoints, 'checkpoint')}.`,
    ...(ok ? [ofSeal] : []),
    ...(pruned.length > 0
      ? [`Pruned, with only the seal left: ${plural(pruned.length, 'run')} (${someOf(pruned)}).`]
      : []),
    ...(rebuilt.length > 0 ? [`Rebuilt from the stored files after damage: run ${rebuilt.join(', ')}.`] : []),
  ];
}

function intact({ pruned, rebuilt }: Wire<Verification>): string {
  const changes = [pruned.length > 0 && 'pruned', rebuilt.length > 0 && 'rebuilt'].filter(Boolean).join(' and ');
  return changes ? `Intact, and the seals record runs that were ${changes}` : 'Intact: nothing has been altered';
}

const Verified = ({ found, keptSeal }: { found: Wire<Verification>; keptSeal: boolean }): JSX.Element => (
  <div class="stack">
    <p class={found.ok ? 'verdict good' : 'verdict bad'}>
      {found.ok ? intact(found) : `${plural(found.damage.length, 'problem')} found`}
    </p>
    <div>
      {findingsOf(found, keptSeal).map((finding) => (
        <p key={finding}>{finding}</p>
      ))}
    </div>
    {!found.ok && (
      <Grid
        label="Damage"
        rows={found.damage}
        columns={[
          { title: 'In', cell: (each) => words(each.kind) },
          { title: 'Which', cell: (each) => <code title={each.subject}>{each.subject.slice(0, 12)}</code> },
          { title: 'Problem', kind: 'prose', cell: (each) => inPlainWords(each.problem) },
          { title: 'Remedy', kind: 'prose', cell: (each) => inPlainWords(each.remedy) },
        ]}
      />
    )}
    {found.seal && (
      <p class="quiet">
        The newest seal is <code>{found.seal}</code>
      </p>
    )}
  </div>
);

function Audit({ run }: { run: Wire<LiveRun> }): JSX.Element {
  return (
    <>
      <Card title="Seal" about="It covers this run and everything sealed before it. Keep a copy somewhere else.">
        <code class="seal">{run.seal}</code>
      </Card>
      <Card title="Replay" about="Computes the run again from its stored files, and compares every row.">
        <TaskForm<Replay>
          verb="Replay"
          path={ofRun(run.id, '/replay')}
          body={({ cutoff }) => ({ cutoff: cutoff || undefined })}
          fields={
            isReconciliation(run) && (
              <Field label={`At another cutoff, ${run.timezone} (optional)`}>
                <input name="cutoff" type="datetime-local" />
              </Field>
            )
          }
        >
          {(replay) => <Replayed replay={replay} />}
        </TaskForm>
      </Card>
      <Card title="Verify" about="Checks every seal, stored file and checkpoint in this home.">
        <TaskForm<Verification>
          verb="Verify"
          path="/verify"
          body={({ seal }) => (seal?.trim() ? { seals: [seal.trim()] } : {})}
          fields={
            <Field label="A seal that you kept (optional)">
              <input name="seal" class="code" spellcheck={false} />
            </Field>
          }
        >
          {(found, sent) => <Verified found={found} keptSeal={'seals' in sent} />}
        </TaskForm>
      </Card>
      <Card
        title="Bundle"
        about={`One zip from which anyone can check this run with "daybook replay". It holds the ${plural(run.fileCount, 'raw input file')}.`}
      >
        <div class="row">
          <DownloadButton isPrimary path={ofRun(run.id, '/bundle')}>
            Download bundle
          </DownloadButton>
          {isReconciliation(run) && (
            <DownloadButton path={ofRun(run.id, '/report')}>Download the report alone</DownloadButton>
          )}
        </div>
      </Card>
    </>
  );
}

export const AuditPage = (): JSX.Element => (
  <RunScope title="Audit" about="Prove that a result follows from its files, and that nothing has changed since.">
    {(run) => <Audit run={run} />}
  </RunScope>
);
