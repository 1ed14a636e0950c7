import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Explanation } from '../../audit/index.js';
import { hasCode } from '../../core/errors.js';
import type { Break } from '../../library/breaks/list.js';
import type { SearchHit } from '../../server/tables/search.js';
import { ofRun, useApi, type Wire } from '../api.js';
import {
  ACCEPTANCE,
  AGE,
  AMOUNT,
  hasNotes,
  KIND,
  NOTES,
  REMEDY,
  STANDING,
  subjectColumn,
} from '../parts/break-columns.js';
import { type Deciding, DecisionDialog, decisionsColumn } from '../parts/decision-dialog.js';
import { Amount, CURRENCY, Grid } from '../parts/grid.js';
import { Badge, Card } from '../parts/layout.js';
import { RunScope } from '../parts/run-scope.js';
import { Empty, Loaded, Loading, Notices } from '../parts/states.js';
import { currentParams, go, tracePath } from '../route.js';
import { useIsOperator } from '../session.js';
import { words } from '../words.js';
import { Story } from './trace-story.js';

interface BreaksProps {
  run: string;
  breaks: Wire<Break>[];
  onDecided(): void;
}

/** Whoever has read a break's story can decide on it there. */
function Breaks({ run, breaks, onDecided }: BreaksProps): JSX.Element {
  const [deciding, setDeciding] = useState<Deciding>();
  const columns = [subjectColumn(run), KIND, AMOUNT, CURRENCY, AGE, STANDING, REMEDY];
  return (
    <Card title="Breaks">
      <Grid
        label="Breaks"
        rows={breaks}
        columns={[
          ...columns,
          breaks.some((each) => each.acceptance) && ACCEPTANCE,
          breaks.some(hasNotes) && NOTES,
          useIsOperator() && decisionsColumn(setDeciding),
        ]}
      />
      {deciding && (
        <DecisionDialog {...deciding} run={run} onDecided={onDecided} onClose={() => setDeciding(undefined)} />
      )}
    </Card>
  );
}

function Trace({ run, id }: { run: string; id: string }): JSX.Element {
  const answer = useApi<Explanation>(ofRun(run, '/explain', { id }));
  if (hasCode(answer.error, 'unknown_id')) {
    return <Empty title="Nothing in this run has that id">Check the spelling, or choose another run above.</Empty>;
  }
  return (
    <Loaded answer={answer}>
      {(story) => (
        <>
          <Notices
            notices={
              'truncated' in story && story.truncated
                ? ['Too many rows are connected to this id to list them all.']
                : []
            }
          />
          {'breaks' in story && story.breaks.length > 0 && (
            <Breaks run={run} breaks={story.breaks} onDecided={answer.reload} />
          )}
          <Story story={story} />
        </>
      )}
    </Loaded>
  );
}

/** Nothing if there is a choice. Not every id that can be traced is in a table, so with no hit the text itself is tried. */
function idMeant([nearest, ...others]: { id: string }[], text: string): string | undefined {
  if (!nearest) return text;
  return others.length === 0 || nearest.id === text ? nearest.id : undefined;
}

function Hits({ run, text }: { run: string; text: string }): JSX.Element {
  const answer = useApi<{ hits: SearchHit[] }>(ofRun(run, '/search', { text }));
  const only = answer.data && idMeant(answer.data.hits, text);
  useEffect(() => {
    if (only !== undefined) go(tracePath(run, only), 'replaceState');
  }, [only]);
  if (only !== undefined) return <Loading />;
  return (
    <Loaded answer={answer}>
      {(found) => (
        <div class="card">
          <Grid
            label="Nearest matches"
            rows={found.hits}
            columns={[
              { title: 'Nearest matches', cell: ({ id }) => <a href={tracePath(run, id)}>{id}</a> },
              { title: 'What', cell: ({ row, table }) => words(String(row.source ?? table)) },
              { title: 'Status', cell: ({ row }) => <Badge label={String(row.status ?? row.reason ?? 'accepted')} /> },
              {
                title: 'Amount',
                kind: 'amount',
                cell: ({ row }) => (
                  <Amount
                    minor={(row.amount_minor ?? row.net_minor ?? row.gross_minor ?? null) as string | null}
                    currency={row.currency as string | null}
                  />
                ),
              },
              { title: 'Currency', cell: ({ row }) => row.currency as string | null },
            ]}
          />
        </div>
      )}
    </Loaded>
  );
}

export function TracePage(): JSX.Element {
  const { id, search } = currentParams();
  const about = id ? 'Every row that bears on it, and what became of each.' : 'Orders, captures, refunds and payouts.';
  return (
    <RunScope title={id ?? `Search: ${search ?? ''}`} about={about}>
      {(run) => {
        if (id) return <Trace key={id} run={run.id} id={id} />;
        return search ? (
          <Hits key={search} run={run.id} text={search} />
        ) : (
          <Empty title="Type an id into the search box" />
        );
      }}
    </RunScope>
  );
}
