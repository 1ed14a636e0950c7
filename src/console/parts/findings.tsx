import type { ComponentChildren, JSX } from 'preact';
import type { Figure, Section } from '../../files/write/overview.js';
import type { RunView } from '../../server/run-view.js';
import type { Wire } from '../api.js';
import { count, words } from '../words.js';
import { ChartCard } from './chart.js';
import { Amount, Grid, type GridColumn } from './grid.js';
import { Card } from './layout.js';
import { Empty } from './states.js';

type Line = Wire<Figure>[];

function figureCell(figure: Wire<Figure> | undefined): ComponentChildren {
  if (typeof figure === 'object') return <Amount {...figure} />;
  return typeof figure === 'number' ? count(figure) : figure && words(figure);
}

export function SectionGrid({ header, rows, total }: Wire<Section>): JSX.Element {
  if (rows.length === 0) return <Empty title={`No ${header.at(-1)?.toLowerCase()}`} />;
  const columns = header.map((title, index): GridColumn<Line> => {
    const kind = typeof rows[0]?.[index] === 'object' ? 'amount' : 'figure';
    return { title, kind: index > 0 ? kind : undefined, cell: (row) => figureCell(row[index]) };
  });
  return <Grid label={header.join(', ')} columns={columns} rows={rows} total={total} />;
}

/** What any job found: its plots, and the figures of its workbook's first sheet. */
export const Findings = ({ run }: { run: Wire<RunView> }): JSX.Element => (
  <div class="columns">
    {run.charts.map((chart) => (
      <ChartCard key={chart.title} chart={chart} />
    ))}
    {run.overview?.sections.map((section) => (
      <Card
        key={section.header.join()}
        title={section.title ?? section.header[0] ?? ''}
        isWhole={section.header.length > 6}
      >
        <SectionGrid {...section} />
      </Card>
    ))}
  </div>
);
