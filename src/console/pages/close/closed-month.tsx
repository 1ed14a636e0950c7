import type { JSX } from 'preact';
import type { CloseRecord } from '../../../close/types.js';
import { monthInWords } from '../../../core/plain-time.js';
import { plural } from '../../../core/words.js';
import type { CloseFile } from '../../../server/close-files.js';
import type { CloseView } from '../../../server/readers/closes.js';
import { useApi, type Wire } from '../../api.js';
import { DownloadButton } from '../../parts/controls.js';
import { Card } from '../../parts/layout.js';
import { Loaded, Notices } from '../../parts/states.js';
import { withQuery } from '../../route.js';
import { useIsOperator } from '../../session.js';
import { time } from '../../words.js';
import { monthPath, ofPeriods } from './addresses.js';
import { Balances } from './balances.js';
import { Corrections } from './corrections.js';
import { SignedForm } from './signed-form.js';
import { XeroButton } from './xero.js';

const PACK: [CloseFile, string][] = [
  ['pack.xlsx', 'Workbook'],
  ['pack.html', 'Page to print'],
];
const JOURNALS: [CloseFile, string][] = [
  ['journal.csv', 'CSV'],
  ['quickbooks.zip', 'QuickBooks'],
  ['journal.beancount', 'Beancount'],
  ['journal.hledger', 'hledger'],
];

interface ClosedProps {
  job: string;
  period: string;
  close: CloseRecord;
  /** The only month that can be reopened. */
  lastClosed: string | undefined;
  onChange(): void;
}

function Signature({ view, close }: { view: Wire<CloseView>; close: CloseRecord }): JSX.Element {
  const { period, by, at, timezone, reason, run, seal, openBreaks } = view;
  return (
    <div class="card stack signature">
      <h2 class={close.reopened ? 'verdict warn' : 'verdict good'}>
        {close.reopened ? `This close of ${monthInWords(period)} was reopened` : `${monthInWords(period)} is closed`}
      </h2>
      <p>
        Closed by {by} on {time(at, timezone)}, from <a href={`/runs/${run}`}>run {run}</a>.
      </p>
      {openBreaks.count > 0 && (
        <p>
          <a href={withQuery('/breaks', { run })}>{plural(openBreaks.count, 'open break')}</a> carried forward: {reason}
        </p>
      )}
      <small>
        Seal: <code>{seal}</code>
      </small>
    </div>
  );
}

const fileOf = (close: string, file: CloseFile): string => withQuery(`${close}/download`, { file });

function Downloads({ job, path }: { job: string; path: string }): JSX.Element {
  const buttons = (files: [CloseFile, string][]): JSX.Element[] =>
    files.map(([file, label]) => (
      <DownloadButton key={file} path={fileOf(path, file)}>
        {label}
      </DownloadButton>
    ));
  return (
    <div class="columns">
      <Card
        title="The accountant's pack"
        about="The whole pack has the workbook, the page, the journal and each table."
      >
        <div class="row">
          <DownloadButton isPrimary path={fileOf(path, 'pack.zip')}>
            Download the pack
          </DownloadButton>
          {buttons(PACK)}
        </div>
      </Card>
      <Card title="The journal" about="Double entries for the month, by day.">
        <div class="row">
          {buttons(JOURNALS)}
          <XeroButton job={job} path={path} />
        </div>
      </Card>
    </div>
  );
}

function Reopening({ job, period, lastClosed = period, onChange }: ClosedProps): JSX.Element {
  const advice = 'A late file or decision needs no reopening: it becomes a correction in the next month.';
  return (
    <details class="card">
      <summary>Reopen this month</summary>
      {lastClosed === period ? (
        <SignedForm
          verb={`Reopen ${monthInWords(period)}`}
          path={ofPeriods(job, period, 'reopen')}
          asksWhy="Why must it be opened again?"
          onDone={onChange}
        >
          <p class="quiet">{advice} This close is kept, and so are its files.</p>
        </SignedForm>
      ) : (
        <p class="signature">
          Later closes rest on this one, so reopen <a href={monthPath(job, lastClosed)}>{monthInWords(lastClosed)}</a>{' '}
          first. {advice}
        </p>
      )}
    </details>
  );
}

export function ClosedMonth(props: ClosedProps): JSX.Element {
  const { job, period, close } = props;
  const path = ofPeriods(job, period, 'closes', close.number);
  const answer = useApi<CloseView>(path);
  const isOperator = useIsOperator();
  return (
    <Loaded answer={answer}>
      {(view) => (
        <>
          <Signature view={view} close={close} />
          <Downloads job={job} path={path} />
          <Notices notices={view.notes} areNeutral />
          <Balances rows={view.balances} />
          <Corrections view={view} path={fileOf(path, 'corrections.csv')} />
          {isOperator && !close.reopened && <Reopening {...props} />}
        </>
      )}
    </Loaded>
  );
}
