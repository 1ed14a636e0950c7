import type { JSX } from 'preact';
import type { QueryResult } from '../../audit/index.js';
import { plural } from '../../core/words.js';
import { ofRun, type Wire } from '../api.js';
import { DownloadButton, Field } from '../parts/controls.js';
import { Grid } from '../parts/grid.js';
import { recordColumns } from '../parts/records.js';
import { RunScope } from '../parts/run-scope.js';
import { Empty } from '../parts/states.js';
import { TaskForm } from '../parts/task-form.js';
import { currentParams, setParams } from '../route.js';

/** A server refuses a much longer address. */
const MAX_SHARED_LENGTH = 2000;

function Rows({
  result: { run, columns, rows, truncated },
  body,
}: {
  result: Wire<QueryResult>;
  body: object;
}): JSX.Element {
  if (rows.length === 0) return <Empty title="The query gave no rows" />;
  const values = rows.map((row) => columns.map(({ name }) => row[name]));
  return (
    <>
      <Grid label="Result" columns={recordColumns(columns, { isVerbatim: true })} rows={values} />
      <div class="pager">
        <span>{`${truncated ? 'The first ' : ''}${plural(rows.length, 'row')}`}</span>
        <DownloadButton path={ofRun(run, '/query/download')} body={body}>
          Download all rows as CSV
        </DownloadButton>
      </div>
    </>
  );
}

function share({ sql = '' }: Record<string, string | undefined>): object {
  setParams({ sql: sql.length <= MAX_SHARED_LENGTH && sql }, 'replaceState');
  return { sql };
}

export const QueryPage = (): JSX.Element => (
  <RunScope title="Query" about="One SELECT in DuckDB's SQL. Amounts are in minor units.">
    {({ id, counts }) => {
      const tables = Object.keys(counts);
      const editor = (
        <Field label="SQL" hint={`Tables: ${tables.join(', ')}`}>
          <textarea
            name="sql"
            class="code"
            rows={5}
            spellcheck={false}
            required
            defaultValue={currentParams().sql ?? `SELECT * FROM ${tables[0]} LIMIT 20`}
          />
        </Field>
      );
      return (
        <div class="card query">
          <TaskForm<QueryResult> verb="Run query" path={ofRun(id, '/query')} body={share} fields={editor}>
            {(result, body) => <Rows result={result} body={body} />}
          </TaskForm>
        </div>
      );
    }}
  </RunScope>
);
