import type { JSX } from 'preact';
import type { BankRow } from '../../../reconcile/rows.js';
import type { Wire } from '../../api.js';
import { IdLink, idsAmong } from '../ids.js';
import { Badge, Card, Figures } from '../layout.js';
import { amounts, SourceRow, type StoryOf } from './pieces.js';

function MatchedTo({ story, line }: StoryOf<'bank'> & { line: Wire<BankRow> }): JSX.Element {
  if (line.status === 'rule') return <>the rule "{line.matched_to}"</>;
  const source = line.status === 'customer_payment' ? 'order' : undefined;
  const ids = source ? idsAmong(line.matched_to ?? '') : story.payouts;
  return <>{ids.flatMap((id) => [<IdLink key={id} run={story.run} id={id} source={source} />, ' '])}</>;
}

export const BankStory = ({ story }: StoryOf<'bank'>): JSX.Element => (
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
