import type { ComponentChildren, JSX } from 'preact';
import type { Explanation, OrderSums } from '../../audit/index.js';
import { hasEnded } from '../../reconcile/breaks/rules/model.js';
import type { Fate } from '../../reconcile/explain/fates.js';
import type { BankRow } from '../../reconcile/rows.js';
import type { Origin } from '../../steps/origin.js';
import type { Wire } from '../api.js';
import { IdLink, idsAmong } from '../parts/ids.js';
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

/** The run whose ids a story links to, and the zone of its times. */
type Telling = Pick<Wire<Explanation>, 'run' | 'timezone' | 'id'>;

interface EventProps {
  story: Telling;
  entry: Fate & Origin & { kind: string; record_id: string | null; currency: string | null; source?: string | null };
  minor: string | null;
  times: Record<string, string | null>;
}

function Event({ story, entry, minor, times }: EventProps): JSX.Element {
  const { kind, record_id, source = kind, currency, outcome, label, rule } = entry;
  const zone = story.timezone ?? 'UTC';
  const known = Object.entries(times).flatMap(([what, at]) => (at ? `${what} ${exactTime(at, zone)} ${zone}` : []));
  return (
    <li class={outcome}>
      <div class="row">
        <strong>
          {words(kind)}{' '}
          {record_id && record_id !== story.id ? <IdLink run={story.run} id={record_id} source={source} /> : record_id}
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
    return minor === null
      ? []
      : { label, value: money(minor, row.currency), isFlagged: name === 'difference' && minor !== '0' };
  });
}

type OfRecords = StoryOf<'record'>['story'];

function Order({ story, order }: { story: OfRecords; order: Wire<OrderSums> }): JSX.Element {
  const { order_id, order_number, currency, status, rule } = order;
  const terms = (['capture', 'refund'] as const).flatMap((source) => {
    const [sign, records] = [source === 'capture' ? '+' : '−', order[`${source}s`]];
    const unlisted = Number(order[`${source}_count`]) - records.length;
    const listed = records.map(({ record_id, amount_minor }, index) => (
      <span key={`${source} ${record_id}`}>
        {index === 0 && source === 'capture' ? '' : ` ${sign} `}
        {money(amount_minor, currency)} (<IdLink run={story.run} id={record_id} source={source} />)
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
    <Card
      title={order_number ? `Order ${order_number} (${order_id})` : `Order ${order_id}`}
      about={rule}
      actions={badges}
    >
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
              {money(amount_minor, currency)} {currency} of {source === 'bank' ? 'the transfer' : 'the payment'}{' '}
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

const RecordStory = ({ story }: StoryOf<'record'>): JSX.Element => (
  <>
    {story.orders.map((order) => (
      <Order key={order.order_id} story={story} order={order} />
    ))}
    {story.matches.length > 0 && <Matches story={story} />}
    <Timeline about="In the order in which the rows were received">
      {story.timeline.map((entry, index) => (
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
    {story.exceptions.length > 0 && (
      <Card title="Exceptions">
        <Records label="Exceptions" rows={story.exceptions} run={story.run} zone={story.timezone} />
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
        <Event key={index} story={story} entry={entry} minor={entry.net_minor} times={{ Posted: entry.posted_at }} />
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

function MatchedTo({ story, line }: StoryOf<'bank'> & { line: Wire<BankRow> }): JSX.Element {
  if (line.status === 'rule') return <>the rule "{line.matched_to}"</>;
  const source = line.status === 'customer_payment' ? 'order' : undefined;
  const ids = source ? idsAmong(line.matched_to ?? '') : story.payouts;
  return <>{ids.flatMap((id) => [<IdLink key={id} run={story.run} id={id} source={source} />, ' '])}</>;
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
          ]}
        />
        {line.matched_to && (
          <p class="sum">
            Matched to <MatchedTo story={story} line={line} />
          </p>
        )}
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
