import type { JSX } from 'preact';
import { CAUSE_TITLES } from '../../../books/words.js';
import type { PeriodPreview } from '../../../close/types.js';
import { shortDay } from '../../../core/plain-time.js';
import { plural } from '../../../core/words.js';
import type { CloseView, Correction } from '../../../server/readers/closes.js';
import type { Wire } from '../../api.js';
import { DownloadButton } from '../../parts/controls.js';
import { amountColumn, CURRENCY, Grid } from '../../parts/grid.js';
import { IdLink } from '../../parts/ids.js';
import { Card } from '../../parts/layout.js';
import { count, words } from '../../words.js';

/** "Late file: 12 records. Decision: 1 record." */
export const correctionsInWords = (corrections: PeriodPreview['corrections']): string =>
  corrections.map(({ cause, records }) => `${CAUSE_TITLES[cause]}: ${plural(records, 'record')}.`).join(' ');

/** A record is written like a break's id, such as `capture:ID`. */
function RecordLink({ run, entry }: { run: string; entry: Wire<Correction> }): JSX.Element {
  const [, source, id] = /^(order|capture|refund):(.+)$/s.exec(entry.record) ?? [];
  // A record that was removed is no longer in the run.
  if (id === undefined || entry.cause === 'removed_row') return <span class="id">{entry.record}</span>;
  return <IdLink run={run} id={id} source={source} number={entry.orderNumber} />;
}

export function Corrections({ view, path }: { view: Wire<CloseView>; path: string }): JSX.Element | null {
  const { entries, entryCount, corrections, run } = view;
  if (entries.length === 0) return null;
  const cut =
    entries.length < entryCount ? ` The first ${entries.length} of ${count(entryCount)} entries are shown.` : '';
  return (
    <Card
      title="Corrections of earlier months"
      about={correctionsInWords(corrections) + cut}
      actions={<DownloadButton path={path}>Download corrections</DownloadButton>}
    >
      <Grid<Wire<Correction>>
        label="Corrections"
        rows={entries}
        columns={[
          { title: 'Record', cell: (entry) => <RecordLink run={run} entry={entry} /> },
          amountColumn('Amount', (entry) => entry.amountMinor),
          CURRENCY,
          {
            title: 'What',
            cell: ({ event, debited, credited }) => (
              <>
                {words(event)}
                <small>{words(`debit ${debited.join(', ')}; credit ${credited.join(', ')}`)}</small>
              </>
            ),
          },
          { title: 'Belongs to', cell: ({ belongsTo }) => shortDay(belongsTo) },
          { title: 'Cause', cell: ({ cause }) => CAUSE_TITLES[cause] },
          { title: 'Row', cell: ({ file, line }) => file && `${file}, line ${line}` },
        ]}
      />
    </Card>
  );
}
