import type { JSX } from 'preact';
import type { BalanceRow } from '../../../close/types.js';
import type { Wire } from '../../api.js';
import { amountColumn, CURRENCY, Grid } from '../../parts/grid.js';
import { Card } from '../../parts/layout.js';
import { words } from '../../words.js';

type Row = Wire<BalanceRow>;

/** The closing balance comes first, because a narrow screen shows only the first columns. */
export function Balances({ rows }: { rows: Row[] }): JSX.Element | null {
  if (rows.length === 0) return null;
  return (
    <Card
      title="Balances at the processors"
      about="Closing is opening plus sales and other, less refunds, fees, disputes and payouts. Any corrections are included."
    >
      <Grid<Row>
        label="Balances"
        rows={rows}
        columns={[
          { title: 'Processor', cell: ({ account }) => words(account) },
          CURRENCY,
          amountColumn('Closing', (row) => row.closing_minor),
          amountColumn('Opening', (row) => row.opening_minor),
          amountColumn('Sales', (row) => row.sales_minor),
          amountColumn('Refunds', (row) => row.refunds_minor),
          amountColumn('Fees', (row) => row.fees_minor),
          amountColumn('Disputes', (row) => row.disputes_minor),
          amountColumn('Paid out', (row) => row.paid_out_minor),
          amountColumn('Other', (row) => row.other_minor),
        ]}
      />
    </Card>
  );
}
