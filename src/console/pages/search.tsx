import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import type { TitledRun } from '../../server/results.js';
import type { Found, SearchHit } from '../../server/tables/search.js';
import { call, ofRun, useAction, type Wire } from '../api.js';
import { useJobResults } from '../chosen-job.js';
import { Amount, Grid } from '../parts/grid.js';
import { Badge, Card } from '../parts/layout.js';
import { Loading, Problem } from '../parts/states.js';
import { go, type Params, sameRun, withQuery } from '../route.js';
import { jobTitle, time, words } from '../words.js';

type Hit = Wire<SearchHit>;

interface JobHits extends Wire<Found> {
  run: TitledRun;
  /** What a link to one of its ids says of the run. */
  scope: Params;
  error?: Error;
}

const pathOf = ({ scope }: JobHits, { id, source }: Hit): string => withQuery('/trace', { ...scope, id, source });

/** One job after another, since the server answers only so many at once. One job's damage must not hide the others. */
async function searchAll(own: TitledRun, others: TitledRun[], text: string, signal: AbortSignal): Promise<JobHits[]> {
  const found: JobHits[] = [];
  for (const run of [own, ...others]) {
    const answer = await call<Found>(ofRun(run.id, '/search', { text }), { signal }).catch((error: Error) => ({
      hits: [],
      isCut: false,
      error,
    }));
    found.push({ ...answer, run, scope: run === own ? sameRun(run.id) : { job: run.jobKey } });
  }
  return found.filter(({ hits, error }) => hits.length > 0 || error);
}

/** Where to go without asking. Not every id that can be traced is in a table, so with no hit the text itself is tried. */
function onlyMeaning(found: JobHits[], run: string, text: string): string | undefined {
  if (found.length === 0) return withQuery('/trace', { ...sameRun(run), id: text });
  const exact = found.flatMap((job) => job.hits.filter((hit) => hit.isExact).map((hit) => pathOf(job, hit)));
  return exact.length === 1 ? exact[0] : undefined;
}

function HitsOfJob({ job }: { job: JobHits }): JSX.Element {
  const { run, hits, isCut, error } = job;
  const title = jobTitle(run.title, run.job);
  const amountOf = ({ row }: Hit): unknown =>
    row.amount_minor ?? row.expected_minor ?? row.net_minor ?? row.gross_minor ?? null;
  return (
    <Card title={title} about={run.cutoff && `As of ${time(run.cutoff, run.timezone)}`}>
      <Problem error={error} />
      {hits.length > 0 && (
        <Grid<Hit>
          label={`Matches in ${title}, run ${run.id}`}
          rows={hits}
          columns={[
            {
              title: 'Match',
              cell: (hit) => (
                <>
                  <a class="id" href={pathOf(job, hit)}>
                    {hit.number ?? hit.id}
                  </a>
                  <small>
                    {hit.source === 'bank' ? 'Bank line' : words(hit.source)} {hit.number && hit.id}
                  </small>
                </>
              ),
            },
            {
              title: 'Amount',
              kind: 'amount',
              cell: (hit) => (
                <Amount minor={amountOf(hit) as string | null} currency={hit.row.currency as string | null} />
              ),
            },
            { title: 'Currency', cell: ({ row }) => row.currency as string | null },
            { title: 'Status', cell: ({ row }) => <Badge label={String(row.status ?? row.reason ?? 'accepted')} /> },
          ]}
        />
      )}
      {isCut && <p class="pager">These are only the nearest matches. Type more of the id to find the others.</p>}
    </Card>
  );
}

/** Looks in the page's run, and in the current result of every other job. */
export function Search({ run, text }: { run: TitledRun; text: string }): JSX.Element {
  const { data, error } = useJobResults();
  const { result: found, start } = useAction<JobHits[]>();
  useEffect(() => {
    const others = data?.jobs.filter(({ key }) => key !== run.jobKey).map(({ runs }) => runs[0]);
    if (others) start((signal) => searchAll(run, others, text, signal));
  }, [data === undefined]);

  const path = found && onlyMeaning(found, run.id, text);
  useEffect(() => {
    if (path) go(path, 'replaceState');
  }, [path]);
  if (!found || path) return error ? <Problem error={error} /> : <Loading what="Searching" />;
  return (
    <>
      {found.map((job) => (
        <HitsOfJob key={job.run.id} job={job} />
      ))}
    </>
  );
}
