import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Explanation } from '../../audit/index.js';
import { hasCode } from '../../core/errors.js';
import type { TitledRun } from '../../server/results.js';
import type { Wire } from '../api.js';
import { CatchUpStatus, useCatchUp } from '../parts/catch-up.js';
import { BreakCard } from '../parts/deciding/break-card.js';
import { useDesk } from '../parts/deciding/desk.js';
import type { Row } from '../parts/deciding/naming.js';
import { useKeys } from '../parts/keys.js';
import { Card } from '../parts/layout.js';
import { RunScope } from '../parts/run-scope.js';
import { Empty, Loaded } from '../parts/states.js';
import { Story } from '../parts/story/index.js';
import { namesakes, useStory } from '../parts/story/use-story.js';
import { currentParams, sameRun, tracePath, withQuery } from '../route.js';
import { useIsOperator } from '../session.js';
import { words } from '../words.js';
import { Search } from './search.js';

type Told = Wire<Explanation>;

interface BreaksProps {
  run: TitledRun;
  breaks: Row[];
  onDecided(): void;
}

/** Whoever has read a break's story can decide on it there. */
function Breaks({ run, breaks, onDecided }: BreaksProps): JSX.Element {
  const catchUp = useCatchUp(run.id);
  const desk = useDesk({ run: run.id }, () => {
    onDecided();
    catchUp.reload();
  });
  const decide = useIsOperator() ? desk.decide : undefined;
  useKeys();
  return (
    <>
      <CatchUpStatus run={run.id} catchUp={catchUp} />
      {breaks.map((each) => (
        <BreakCard key={each.id} {...{ run, each, decide }} hasKeys={breaks.length === 1}>
          <a class="button" href={withQuery('/breaks', { ...sameRun(run.id), break: each.id })}>
            Review
          </a>
        </BreakCard>
      ))}
      {desk.view}
    </>
  );
}

/** An order goes by its number where it has one. */
function titleOf(story: Told, id: string): string {
  if (story.kind === 'payout' || story.kind === 'bank') {
    return id.includes(':') ? id : `${story.kind === 'bank' ? 'Bank line' : 'Payout'} ${id}`;
  }
  if (story.kind !== 'record') return id;
  const order = story.orders.find(({ order_id, order_number }) =>
    [order_id, `order:${order_id}`, order_number, order_number?.replace('#', '')].includes(story.id),
  );
  if (order) return `Order ${order.order_number ?? order.order_id}`;
  return story.kinds[0] ? `${words(story.kinds[0])} ${id.replace(`${story.kinds[0]}:`, '')}` : id;
}

const Namesakes = ({ run, id, sources }: { run: string; id: string; sources: string[] }): JSX.Element => (
  <Card title="Several records have this id" about="Choose one.">
    <div class="row">
      {sources.map((source) => (
        <a key={source} class="button" href={tracePath(run, id, source)}>
          {words(source)} {id}
        </a>
      ))}
    </div>
  </Card>
);

interface TraceProps {
  run: TitledRun;
  id: string;
  source: string | undefined;
  onTitle(title: string | undefined): void;
}

function Trace({ run, id, source, onTitle }: TraceProps): JSX.Element {
  const answer = useStory(run.id, id, source);
  const sources = answer.data ? namesakes(answer.data) : [];
  const title = answer.data && sources.length < 2 ? titleOf(answer.data, id) : undefined;
  useEffect(() => {
    onTitle(title);
    return () => onTitle(undefined);
  }, [title]);

  if (hasCode(answer.error, 'unknown_id')) {
    return <Empty title="Nothing in this run has that id">Check the spelling, or choose another run above.</Empty>;
  }
  if (sources.length > 1) return <Namesakes run={run.id} id={id} sources={sources} />;
  return (
    <Loaded answer={answer}>
      {(story) => (
        <>
          {'breaks' in story && <Breaks run={run} breaks={story.breaks} onDecided={answer.reload} />}
          <Story story={story} />
        </>
      )}
    </Loaded>
  );
}

export function TracePage(): JSX.Element {
  const { id, source, search } = currentParams();
  const [title, setTitle] = useState<string>();
  const about = id
    ? 'Every row that bears on it, and what became of each.'
    : 'Orders, payments, refunds, payouts and bank lines, in every job.';
  return (
    <RunScope title={title ?? id ?? `Search: ${search ?? ''}`} about={about}>
      {(run) => {
        if (id) return <Trace key={`${source} ${id}`} run={run} id={id} source={source} onTitle={setTitle} />;
        if (search) return <Search key={`${run.id} ${search}`} run={run} text={search} />;
        return <Empty title="Type an id into the search box" />;
      }}
    </RunScope>
  );
}
