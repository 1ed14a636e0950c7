import { type Relation, relationOf, type Schema } from '../../core/sql.js';
import type { Session } from '../../duckdb/session.js';
import { type Output, writeOutput } from '../../files/write/output.js';
import type { Home } from '../../store/home.js';
import type { Destination } from '../../store/request.js';
import { type Sample, statementOf } from './model.js';

const ITEM: Schema = {
  item: 'INTEGER',
  id: 'VARCHAR',
  order_number: 'VARCHAR',
  day: 'DATE',
  currency: 'VARCHAR',
  amount_minor: 'BIGINT',
  status: 'VARCHAR',
  hits: 'INTEGER',
  truncated: 'BOOLEAN',
};

const TRACE_ROW: Schema = {
  item: 'INTEGER',
  id: 'VARCHAR',
  kind: 'VARCHAR',
  record_id: 'VARCHAR',
  currency: 'VARCHAR',
  amount_minor: 'BIGINT',
  outcome: 'VARCHAR',
  file: 'VARCHAR',
  line: 'BIGINT',
  sha256: 'VARCHAR',
};

/** Writes the sample, its traces, the whole population and the method to a folder. */
export function writeSample(
  home: Home,
  session: Session,
  sample: Sample,
  population: Relation,
  destination: Destination,
): Promise<void> {
  const items = sample.items.map((item, index) => ({ ...item, item: index + 1 }));
  const traces = items.flatMap(({ item, id, trace }) => trace.map((row) => ({ ...row, item, id })));
  const statement = statementOf(sample);
  const output: Output = {
    tables: [
      { name: 'sample', rows: relationOf(ITEM, items), count: items.length },
      { name: 'trace', rows: relationOf(TRACE_ROW, traces), count: traces.length },
      { name: 'population', rows: population, count: sample.population.items },
    ],
    attachments: [{ name: 'method.txt', render: async () => `${statement.join('\n\n')}\n` }],
    overview: { title: 'Sample', lead: statement, sections: [], notes: [] },
  };
  return home.publisher.publish(destination, (draft) => writeOutput(session, output, draft, destination));
}
