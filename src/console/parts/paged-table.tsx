import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { plural } from '../../core/words.js';
import type { Column } from '../../duckdb/session.js';
import type { RunView } from '../../server/run-view.js';
import type { Choices } from '../../server/tables/copies.js';
import type { TablePage } from '../../server/tables/pages.js';
import { ofRun, useApi, type Wire } from '../api.js';
import { JOBS } from '../jobs.js';
import { currentParams, type Params, setParams } from '../route.js';
import type { TableTraits } from '../tables.js';
import { anyOf, DownloadButton, Filter, PAGE_ROWS, Pager, SearchBox, Select } from './controls.js';
import { Grid, type GridColumn } from './grid.js';
import { Ranges } from './ranges.js';
import { columnTitle, recordColumns } from './records.js';
import { Empty, Loaded } from './states.js';

const FORMATS = { csv: 'CSV', jsonl: 'JSON Lines', parquet: 'Parquet' };
/** These are wide, and would push what a person reads out of sight. */
const LAST = ['raw_json', 'source_sha256', 'raw_record_base64'];
const IS_FILTER = /^(search$|(where|from|to)\.)/;

type Order = { sort?: string | undefined; descending?: boolean };

function orderOf(traits: TableTraits | undefined): Order {
  const { sort, descending } = currentParams();
  if (sort === undefined && traits?.newestBy) return { sort: traits.newestBy, descending: true };
  return { sort, descending: descending === 'true' };
}

function sortable(column: GridColumn<unknown[]>, name: string, { sort, descending }: Order): GridColumn<unknown[]> {
  const ascend = (): void => setParams({ sort: name, descending: null });
  if (sort !== name) return { ...column, onSort: ascend };
  if (!descending) return { ...column, sorted: 'ascending', onSort: () => setParams({ descending: true }) };
  const unsort = (): void => setParams({ sort: null, descending: null });
  return { ...column, sorted: 'descending', onSort: currentParams().sort ? unsort : ascend };
}

/** The places of the columns, in the order in which they are shown. */
function arranged(columns: readonly Column[], first: readonly string[] = []): number[] {
  const rank = ({ name }: Column): number =>
    first.includes(name) ? first.indexOf(name) : first.length + 1 + LAST.indexOf(name);
  return [...columns.entries()].sort(([, one], [, other]) => rank(one) - rank(other)).map(([place]) => place);
}

function Rows({ run, page }: { run: Wire<RunView>; page: Wire<TablePage> }): JSX.Element {
  const { table, columns, rows, matching, total } = page;
  if (total === 0) return <Empty title="This table has no rows" />;
  if (matching === 0) return <Empty title="No rows match">Try a shorter search, or fewer filters.</Empty>;
  const traits = JOBS[run.job].tables?.[table];
  const { isVerbatim } = JOBS[run.job];
  const numbers = new Map(page.orderNumbers);
  const all = recordColumns(columns, { run: run.id, zone: run.timezone, numbers, isVerbatim });
  const shown = arranged(columns, traits?.first).map((place) =>
    sortable(all[place] as GridColumn<unknown[]>, columns[place]?.name ?? '', orderOf(traits)),
  );
  const hasTimes = !isVerbatim && columns.some(({ type }) => type.startsWith('TIMESTAMP'));
  return (
    <>
      <Grid label={table} columns={shown} rows={rows} />
      {hasTimes && <small>Times are in {run.timezone ?? 'UTC'}.</small>}
      <Pager matching={matching} />
    </>
  );
}

/** One of a run's tables. The server searches, sorts and pages it. */
export function PagedTable({ run, table }: { run: Wire<RunView>; table: string }): JSX.Element {
  const params = currentParams();
  const traits = JOBS[run.job].tables?.[table];
  const filters = Object.keys(params).filter((name) => IS_FILTER.test(name));
  const chosen: Params = { ...Object.fromEntries(filters.map((name) => [name, params[name]])), ...orderOf(traits) };
  const path = `/tables/${encodeURIComponent(table)}`;
  const answer = useApi<TablePage>(ofRun(run.id, path, { ...chosen, offset: params.offset, limit: PAGE_ROWS }));
  // The filters stay while a mistyped one is refused.
  const [columns, setColumns] = useState<Column[]>();
  if (answer.data && answer.data.columns !== columns) setColumns(answer.data.columns);
  // They take a pass over the whole table, which the first rows should not wait for.
  const choices = useApi<Choices>(columns ? ofRun(run.id, `${path}/choices`) : null);
  const [format, setFormat] = useState('csv');
  const [timesCleared, setTimesCleared] = useState(0);

  function clear(): void {
    setParams(Object.fromEntries(filters.map((name) => [name, null])));
    setTimesCleared(timesCleared + 1);
  }
  return (
    <section class="card">
      <div class="toolbar">
        <SearchBox label="Search this table" />
        {Object.entries(choices.data ?? {})
          .filter(([name, values]) => values.length > 1 || params[`where.${name}`])
          .map(([name, values]) => {
            const label = columnTitle(name);
            return (
              <Filter key={name} label={label} param={`where.${name}`} options={anyOf(label.toLowerCase(), values)} />
            );
          })}
        {filters.length > 0 && (
          <button type="button" onClick={clear}>
            Clear filters
          </button>
        )}
        <span class="row end">
          <Select label="Format" value={format} options={FORMATS} onChange={setFormat} />
          <DownloadButton path={ofRun(run.id, `${path}/download`, { ...chosen, format })}>
            Download {answer.data && plural(answer.data.matching, 'row')}
          </DownloadButton>
        </span>
      </div>
      {columns && (
        <Ranges
          key={timesCleared}
          columns={arranged(columns, traits?.first).map((place) => columns[place] as Column)}
        />
      )}
      <Loaded answer={answer}>{(page) => <Rows run={run} page={page} />}</Loaded>
    </section>
  );
}
