import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Explanation } from '../../audit/index.js';
import { hasCode } from '../../core/errors.js';
import type { Break } from '../../library/breaks/list.js';
import { ofRun, useApi, type Wire } from '../api.js';
import { ACCEPTANCE, hasNotes, KIND, NOTES, REMEDY, STANDING, subjectColumn } from '../parts/break-columns.js';
import { type Deciding, DecisionDialog, decisionsColumn } from '../parts/decision-dialog.js';
import { parentSource } from '../parts/ids.js';
import { Card } from '../parts/layout.js';
import { RunScope } from '../parts/run-scope.js';
import { Empty, Loaded, Notices } from '../parts/states.js';
import { currentParams, sameRun, tracePath, withQuery } from '../route.js';
import { useIsOperator } from '../session.js';
import { money, plural, words } from '../words.js';
import { Search } from './search.js';
import { Story } from './trace-story.js';

type Told = Wire<Explanation>;

interface BreaksProps {
  run: string;
  breaks: Wire<Break>[];
  onDecided(): void;
}

/** Whoever has read a break's story can decide on it there. */
function Breaks({ run, breaks, onDecided }: BreaksProps): JSX.Element {
  const [deciding, setDeciding] = useState<Deciding>();
  const isOperator = useIsOperator();
  return (
    <Card title={plural(breaks.length, 'break')}>
      <ul class="facts">
        {breaks.map((each) => (
          <li key={each.id}>
            <div class="row">
              <strong>{KIND.cell(each)}</strong>
              {STANDING.cell(each)}
              <b class="end">
                {each.amount && each.currency && `${money(each.amount, each.currency)} ${each.currency}`}
              </b>
            </div>
            <p>
              {subjectColumn(run).cell(each)}
              {each.ageDays !== null && <span class="faint">, {plural(each.ageDays, 'day')} old</span>}
            </p>
            <p>{REMEDY.cell(each)}</p>
            {each.acceptance && <div>{ACCEPTANCE.cell(each)}</div>}
            {hasNotes(each) && <div>{NOTES.cell(each)}</div>}
            <div class="row">
              <a class="button small" href={withQuery('/breaks', { ...sameRun(run), break: each.id })}>
                Review
              </a>
              {isOperator && decisionsColumn(setDeciding).cell(each)}
            </div>
          </li>
        ))}
      </ul>
      {deciding && (
        <DecisionDialog {...deciding} run={run} onDecided={onDecided} onClose={() => setDeciding(undefined)} />
      )}
    </Card>
  );
}

/** The kinds of record that have the id and nothing else in common. A payment may also bear its own order's id. */
function namesakes(story: Told): string[] {
  if (story.kind !== 'record') return [];
  const named = story.timeline.filter(({ record_id, parent_id }) => record_id === story.id && parent_id !== story.id);
  return [...new Set(named.flatMap(({ source }) => source ?? []))];
}

/** Whether the story tells of more than the record that a link meant, or of another. */
function isOfOthers(story: Told, source: string | undefined): boolean {
  if (source === 'bank') return story.kind !== 'bank';
  if (source !== 'order' && !parentSource(source)) return false;
  return story.kind === 'payout' || namesakes(story).length > 1;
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
  run: string;
  id: string;
  source: string | undefined;
  onTitle(title: string | undefined): void;
}

function Trace({ run, id, source, onTitle }: TraceProps): JSX.Element {
  // An id alone is quicker to trace, and nearly always means one record.
  const whole = useApi<Explanation>(ofRun(run, '/explain', { id }));
  const needsSource = whole.data !== undefined && isOfOthers(whole.data, source);
  const narrowed = useApi<Explanation>(needsSource ? ofRun(run, '/explain', { id: `${source}:${id}` }) : null);
  const answer = needsSource ? narrowed : whole;
  const sources = answer.data ? namesakes(answer.data) : [];
  const title = answer.data && sources.length < 2 ? titleOf(answer.data, id) : undefined;
  useEffect(() => {
    onTitle(title);
    return () => onTitle(undefined);
  }, [title]);

  if (hasCode(answer.error, 'unknown_id')) {
    return <Empty title="Nothing in this run has that id">Check the spelling, or choose another run above.</Empty>;
  }
  if (sources.length > 1) return <Namesakes run={run} id={id} sources={sources} />;
  return (
    <Loaded answer={answer}>
      {(story) => (
        <>
          {'truncated' in story && story.truncated && (
            <Notices notices={['Too many rows are connected to this id to list them all.']} />
          )}
          {'breaks' in story && story.breaks.length > 0 && (
            <Breaks run={run} breaks={story.breaks} onDecided={answer.reload} />
          )}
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
        if (id) return <Trace key={`${source} ${id}`} run={run.id} id={id} source={source} onTitle={setTitle} />;
        if (search) return <Search key={`${run.id} ${search}`} run={run} text={search} />;
        return <Empty title="Type an id into the search box" />;
      }}
    </RunScope>
  );
}
