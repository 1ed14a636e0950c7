import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { OrderSums } from '../../../audit/index.js';
import { plural } from '../../../core/words.js';
import { hasEnded } from '../../../reconcile/breaks/rules/model.js';
import type { Wire } from '../../api.js';
import { amountOf, money } from '../../words.js';
import { IdLink } from '../ids.js';
import { Badge, Card, Figures } from '../layout.js';
import { Records } from '../records.js';
import { amounts, Event, type StoryOf, Timeline } from './pieces.js';

type OfRecords = StoryOf<'record'>['story'];

function Order({ story, order }: { story: OfRecords; order: Wire<OrderSums> }): JSX.Element {
  const { order_id, order_number, currency, status, rule } = order;
  const name = order_number ?? order_id;
  const terms = (['capture', 'refund'] as const).flatMap((source) => {
    const [sign, records] = [source === 'capture' ? '+' : '−', order[`${source}s`]];
    const unlisted = Number(order[`${source}_count`]) - records.length;
    const listed = records.map(({ record_id, amount_minor }, index) => (
      <span key={`${source} ${record_id}`}>
        {index === 0 && source === 'capture' ? '' : ` ${sign} `}
        <span class="term">
          {money(amount_minor, currency)} <IdLink run={story.run} id={record_id} source={source} />
        </span>
      </span>
    ));
    return unlisted > 0 ? [...listed, ` ${sign} ${plural(unlisted, `unlisted ${source}`)}`] : listed;
  });
  // An order can be paid in full, and be disputed or owe a refund all the same.
  const open = story.breaks.filter((each) => each.standing === 'open' && !hasEnded(each.change)).length;
  const badges = (
    <>
      <Badge label={status} />
      {open > 0 && <span class="badge bad">{plural(open, 'open break')}</span>}
    </>
  );
  return (
    <Card title={`Order ${name}${name.includes(order_id) ? '' : ` (${order_id})`}`} about={rule} actions={badges}>
      <Figures figures={amounts(order, ['expected', 'captured', 'refunded', 'net', 'balance'])} />
      {terms.length > 0 && <p class="quiet sum">Net = {terms}</p>}
    </Card>
  );
}

function Matches({ story: { run, matches, orders } }: StoryOf<'record'>): JSX.Element {
  const numberOf = (id: string): string | null | undefined =>
    orders.find(({ order_id }) => order_id === id)?.order_number;
  return (
    <Card title="How it was matched" about="These payments did not name their order.">
      <ul class="facts">
        {matches.map(({ payment_id, source, order_id, amount_minor, currency, reason }) => (
          <li key={`${payment_id} ${order_id}`}>
            <p>
              {amountOf({ amount: amount_minor, currency })} of {source === 'bank' ? 'the transfer' : 'the payment'}{' '}
              <IdLink run={run} id={payment_id} source={source} /> is for order{' '}
              <IdLink run={run} id={order_id} source="order" number={numberOf(order_id)} />.
            </p>
            <p class="quiet sentence">{reason}.</p>
          </li>
        ))}
      </ul>
    </Card>
  );
}

/** An order's further lines, and what a later download repeats, would bury the rows that decide something. */
function Rows({ story }: StoryOf<'record'>): JSX.Element {
  const [showsAll, setShowsAll] = useState(false);
  const telling = story.timeline.filter(
    ({ kind, outcome, record_id }) => outcome !== 'duplicate' && (kind !== 'line_item' || record_id === story.id),
  );
  const idle = story.timeline.length - telling.length;
  const toggle = idle > 0 && (
    <button type="button" onClick={() => setShowsAll(!showsAll)}>
      {showsAll ? 'Hide' : 'Show'} {plural(idle, 'row')} without effect
    </button>
  );
  return (
    <Timeline about="In the order in which the rows were received" actions={toggle}>
      {(showsAll ? story.timeline : telling).map((entry, index) => (
        <Event
          key={index}
          story={story}
          entry={entry}
          minor={entry.amount_minor}
          times={{
            Posted: entry.posted_at,
            Received: entry.received_at === entry.posted_at ? null : entry.received_at,
          }}
        />
      ))}
    </Timeline>
  );
}

export const RecordStory = ({ story }: StoryOf<'record'>): JSX.Element => (
  <>
    {story.orders.map((order) => (
      <Order key={order.order_id} story={story} order={order} />
    ))}
    {story.matches.length > 0 && <Matches story={story} />}
    <Rows story={story} />
    {story.exceptions.length > 0 && (
      <Card title="Exceptions">
        <Records label="Exceptions" rows={story.exceptions} run={story.run} zone={story.timezone} />
      </Card>
    )}
  </>
);
