import type { JSX } from 'preact';
import type { PeriodStatus } from '../../../close/types.js';
import { Card } from '../../parts/layout.js';
import { time } from '../../words.js';
import { monthPath } from './addresses.js';

/** Every close of a month that has been reopened. */
export const History = ({
  job,
  month,
  timezone,
}: {
  job: string;
  month: PeriodStatus;
  timezone: string;
}): JSX.Element => (
  <Card title="History" about="A close that was reopened is kept, with its files.">
    <ol class="timeline signature">
      {month.closes.map(({ number, by, at, reopened }) => (
        <li key={number}>
          <a href={monthPath(job, month.period, number)}>Close {number}</a>, by {by} on {time(at, timezone)}.
          {reopened && (
            <p>
              Reopened by {reopened.by} on {time(reopened.at, timezone)}: {reopened.reason}
            </p>
          )}
        </li>
      ))}
    </ol>
  </Card>
);
