import type { ComponentChildren, JSX } from 'preact';
import type { Explanation, OrderSums } from '../../audit/index.js';
import type { Fate } from '../../reconcile/explain/fates.js';
import type { Origin } from '../../steps/origin.js';
import type { Wire } from '../api.js';
import { Badge, Card, type Figure, Figures } from '../parts/layout.js';
import { columnTitle, Reasons, Records } from '../parts/records.js';
import { Empty } from '../parts/states.js';
import { exactTime, money, plural, words } from '../words.js';

type StoryOf<Kind> = { story: Extract<Wire<Explanation>, { kind: Kind }> };

const SourceRow = ({ file, line, text, sha256 }: Origin): JSX.Element => (
  <figure class="source">
    <figcaption>
      <span>
        {file}, line {line}
      </span>
      <span title={`The file's SHA-256: ${sha256}`}>SHA-256 {sha256.slice(0, 12)}</span>
    </figcaption>
    <pre>{text.trimEnd()}</pre>
  </figure>
);

interface EventProps {
  entry: Fate & Origin & { kind: string; record_id: string | null; currency: string | null };
  minor: string | null;
  times: Record<string, string | null>;
}

function Event({ entry, minor, times }: EventProps): JSX.Element {
  const { kind, record_id, currency, outcome, label, rule } = entry;
  const known = Object.entries(times).flatMap(([what, at]) => (at ? `${what} ${exactTime(at)} UTC` : []));
  return (
    <li class={outcome}>
      <div class="row">
        <strong>
          {words(kind)} {record_id}
        </strong>
        <Badge label={outcome} />
        {outcome !== 'counted' && label !== outcome && <Badge label={label} />}
        <b class="end">
          {minor !== null && (currency ? `${money(minor, currency)} ${currency}` : `${minor} minor units`)}
        </b>
      </div>
      <small>{known.join(' · ')}</small>
      <p class="sentence">{rule}</p>
      <SourceRow {...entry} />
    </li>
  );
}

const Timeline = ({ about, children }: { about: string; children: ComponentChildren }): JSX.Element => (
  <Card title="Timeline" about={about}>
    <ol class="timeline">{children}</ol>
  </Card>
);

/** A figure for each of some `_minor` columns that has a value. */
function amounts<Name extends string>(
  row: Record<`${Name}_minor`, string | null> & { currency: string },
  names: Name[],
): Figure[] {
  return names.flatMap((name) => {
    const minor = row[`${name}_minor`] as string | null;
    const label = `${columnTitle(`${name}_minor`)}, ${row.currency}`;
    return minor === null ? [] : { label, value: money(minor, row.currency) };
  });
}

function Order({ order }: { order: Wire<OrderSums> }): JSX.Element {
  function terms(sign: string, noun: 'capture' | 'refund'): string[] {
    const records = order[`${noun}s`];
    const listed = records.map((each) => `${sign} ${money(each.amount_minor, order.currency)} (${each.record_id})`);
    const unlisted = Number(order[`${noun}_count`]) - records.length;
    return unlisted > 0 ? [...listed, `${sign} ${plural(unlisted, `unlisted ${noun}`)}`] : listed;
  }
  const sum = [...terms('+', 'capture'), ...terms('−', 'refund')].join(' ').replace(/^\+ /, '');
  return (
    <Card title={`Order ${order.order_id}`} about={order.rule} actions={<Badge label={order.status} />}>
      <Figures figures={amounts(order, ['expected', 'captured', 'refunded', 'net', 'balance'])} />
      {sum && <p class="quiet sum">Net = {sum}</p>}
    </Card>
  );
}

const RecordStory = ({ story }: StoryOf<'record'>): JSX.Element => (
  <>
    {story.orders.map((order) => (
      <Order key={order.order_id} order={order} />
    ))}
    <Timeline about="In the order in which the rows were received">
      {story.timeline.map((entry, index) => (
        <Event
          key={index}
          entry={entry}
          minor={entry.amount_minor}
          times={{ Received: entry.received_at, Posted: entry.posted_at }}
        />
      ))}
    </Timeline>
    {story.exceptions.length > 0 && (
      <Card title="Exceptions">
        <Records label="Exceptions" rows={story.exceptions} run={story.run} />
      </Card>
    )}
  </>
);

const PayoutStory = ({ story }: StoryOf<'payout'>): JSX.Element => (
  <>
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
    <Timeline about="In the order in which the rows were posted, each net of its fee">
      {story.timeline.map((entry, index) => (
        <Event key={index} entry={entry} minor={entry.net_minor} times={{ Posted: entry.posted_at }} />
      ))}
    </Timeline>
  </>
);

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

function MissingStory({ story }: { story: Extract<Wire<Explanation>, { kind: 'break' }> }): JSX.Element {
  const [own] = story.breaks;
  if (own?.source === 'download' && own.why) return <Empty title={own.why} />;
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

const BankStory = ({ story }: StoryOf<'bank'>): JSX.Element => (
  <>
    {story.lines.map((line) => (
      <Card key={line.line_id} title="Bank line" about={line.rule} actions={<Badge label={line.status} />}>
        <Figures
          figures={[
            ...amounts(line, ['amount']),
            { label: 'Booked on', value: line.booked_on },
            ...(line.account ? [{ label: 'Account', value: line.account }] : []),
            ...(line.matched_to ? [{ label: 'Matched to', value: line.matched_to }] : []),
          ]}
        />
        {story.listings.map((listing, index) => (
          <SourceRow key={index} {...listing} />
        ))}
      </Card>
    ))}
    {story.gaps.map((gap, index) => (
      <Card key={index} title="Gap in a balance" about="The balance moved by this much, and no line lists it.">
        <Figures
          figures={[
            ...amounts(gap, ['amount']),
            { label: 'From', value: gap.first_day },
            { label: 'To', value: gap.last_day },
          ]}
        />
      </Card>
    ))}
  </>
);

export function Story({ story }: { story: Wire<Explanation> }): JSX.Element {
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
