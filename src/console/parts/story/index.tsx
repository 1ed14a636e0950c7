import type { JSX } from 'preact';
import type { Explanation } from '../../../audit/index.js';
import type { Wire } from '../../api.js';
import { Badge, Card } from '../layout.js';
import { Reasons, Records } from '../records.js';
import { Empty, Notices } from '../states.js';
import { BankStory } from './bank.js';
import { PayoutStory } from './payout.js';
import { SourceRow, type StoryOf, Timeline } from './pieces.js';
import { RecordStory } from './record.js';

type StoryProps = { story: Wire<Explanation> };

function EventStory({ story: { order, lines, records } }: StoryOf<'event'>): JSX.Element {
  return (
    <>
      {order && (
        <Card title="Order and its lines">
          <Records label="Order" rows={[order]} />
          <Records label="Lines" rows={lines.map((line) => ({ ...line, currency: order.currency }))} />
        </Card>
      )}
      <Timeline about="Every record that has this id">
        {records.map((record, index) => (
          <li key={index} class={record.reasons.length > 0 ? 'left_out' : 'counted'}>
            {record.reasons.length > 0 ? <Reasons reasons={record.reasons} /> : <Badge label="accepted" />}
            <SourceRow {...record} />
          </li>
        ))}
      </Timeline>
    </>
  );
}

function MissingStory({ story }: StoryOf<'break'>): JSX.Element | null {
  // Files that end too soon have no rows to show, and their break says all that there is.
  if (story.breaks[0]?.source === 'download') return null;
  if (story.missing.length === 0) return <Empty title="Its rows are no longer among the inputs" />;
  const rows = story.missing.map(({ file, kind, id, currency, amount, postedAt }) => ({
    file,
    kind,
    record_id: id,
    currency,
    amount_minor: amount,
    posted_at: postedAt,
  }));
  return (
    <Card title="Missing records" about="An earlier run counted these, and they are no longer among the inputs.">
      <Records label="Missing records" rows={rows} />
    </Card>
  );
}

function StoryOfItsKind({ story }: StoryProps): JSX.Element {
  if (story.kind === 'record') return <RecordStory story={story} />;
  if (story.kind === 'payout') return <PayoutStory story={story} />;
  if (story.kind === 'bank') return <BankStory story={story} />;
  if (story.kind === 'break') return <MissingStory story={story} />;
  if (story.kind === 'event') return <EventStory story={story} />;
  return (
    <>
      {story.transactions.map((transaction, index) => (
        <Card key={index} title="Transaction" about={transaction.rule}>
          <Records label="Transaction" rows={[transaction.row]} isVerbatim />
          <SourceRow {...transaction} />
        </Card>
      ))}
    </>
  );
}

/** What the files say of an id, down to their rows. */
export const Story = ({ story }: StoryProps): JSX.Element => (
  <>
    {'truncated' in story && story.truncated && <Notices notices={['There are too many rows to list them all.']} />}
    <StoryOfItsKind story={story} />
  </>
);
