import type { JSX } from 'preact';
import { words } from '../../words.js';
import { Badge, Card, Figures } from '../layout.js';
import { amounts, Event, SourceRow, type StoryOf, Timeline } from './pieces.js';

/** The bank comes first, since a payout that adds up may still not have arrived. */
export const PayoutStory = ({ story }: StoryOf<'payout'>): JSX.Element => (
  <>
    {story.deposits.map((deposit, index) => (
      <Card key={index} title="At the bank" about={deposit.rule} actions={<Badge label={deposit.status} />}>
        <Figures
          figures={[
            ...amounts(deposit, ['amount', 'difference']),
            { label: 'Due on', value: deposit.due_on },
            deposit.credited_on
              ? { label: 'Credited on', value: deposit.credited_on }
              : { label: 'Expected by', value: deposit.expected_by },
          ]}
        />
      </Card>
    ))}
    {story.bank.length > 0 && (
      <Card title="In the bank statement">
        {story.bank.map((line, index) => (
          <SourceRow key={index} {...line} />
        ))}
      </Card>
    )}
    {story.batches.map((batch, index) => (
      <Card
        key={index}
        title={`${words(batch.processor)} payout`}
        about={batch.rule}
        actions={<Badge label={batch.status} />}
      >
        <Figures
          figures={amounts(batch, ['gross', 'refunds', 'fees', 'disputes', 'other', 'net', 'paid_out', 'difference'])}
        />
      </Card>
    ))}
    <Timeline about="In the order in which the rows were posted, each net of its fee">
      {story.timeline.map((entry, index) => (
        <Event key={index} story={story} entry={entry} minor={entry.net_minor} times={{ Posted: entry.posted_at }} />
      ))}
    </Timeline>
  </>
);
