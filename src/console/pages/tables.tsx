import type { JSX } from 'preact';
import type { RunView } from '../../server/run-view.js';
import type { Wire } from '../api.js';
import { JOBS } from '../jobs.js';
import { PagedTable } from '../parts/paged-table.js';
import { RunScope } from '../parts/run-scope.js';
import { Empty } from '../parts/states.js';
import { currentParams, sameRun, withQuery } from '../route.js';
import { count, words } from '../words.js';

/** A tab for each of some tables, and the chosen one. */
export function TableTabs({ run, tables }: { run: Wire<RunView>; tables: string[] }): JSX.Element {
  const { table = tables[0] ?? '' } = currentParams();
  const about = JOBS[run.job].tables?.[table]?.about;
  return (
    <>
      <nav class="tabs" aria-label="Tables">
        {tables.map((name) => (
          <a
            key={name}
            href={withQuery(location.pathname, { ...sameRun(run.id), table: name })}
            aria-current={name === table ? 'page' : undefined}
          >
            {words(name)} <span>{count(run.counts[name] ?? 0)}</span>
          </a>
        ))}
      </nav>
      {about && <p class="quiet">{about}</p>}
      {Object.hasOwn(run.counts, table) ? (
        <PagedTable key={table} run={run} table={table} />
      ) : (
        <Empty title={`This run has no table "${words(table)}"`}>Choose another above.</Empty>
      )}
    </>
  );
}

export const TablesPage = (): JSX.Element => (
  <RunScope title="Tables" about="Every row of a run's results.">
    {(run) => <TableTabs run={run} tables={Object.keys(run.counts)} />}
  </RunScope>
);
