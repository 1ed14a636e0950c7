import { html, raw } from 'hono/html';
import { type Figure, figureText, type Listing, type Overview, type Section } from './overview.js';
import { type Chart, plot } from './plot.js';
import { PAGE_STYLE } from './report-style.js';
import { type Markup, reportTable } from './report-table.js';

export interface ReportPage extends Omit<Overview, 'sections'> {
  sections: Listing[];
  /** The few figures that a reader should take away. */
  headlines: { label: string; figure: Figure }[];
  charts: Chart[];
  /** Tables that come after the charts and the notes, such as the list of files. */
  appendix?: Section[];
  /** What lets a reader check the report, as labelled values. */
  proof: Record<string, string>;
}

/** One printable page that needs no other file and runs no script. The `html` tag escapes every value. */
export async function reportPage({
  title,
  lead,
  headlines,
  charts,
  sections,
  notes,
  appendix = [],
  proof,
}: ReportPage): Promise<string> {
  const paragraphs = (texts: readonly string[]): Markup[] => texts.map((text) => html`<p>${text}</p>`);
  const tables = (all: readonly Listing[]): Markup[] => all.filter(({ rows }) => rows.length > 0).map(reportTable);
  const term = (label: string, value: string): Markup => html`<div><dt>${label}</dt><dd>${value}</dd></div>`;
  const figures = headlines.map(({ label, figure }) => term(label, figureText(figure)));
  const page = await html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8">
        <meta name="viewport" content="width=device-width, initial-scale=1">
        <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
        <title>${title}</title>
        <style>${raw(PAGE_STYLE)}</style>
      </head>
      <body>
        <h1>${title}</h1>
        ${paragraphs(lead)}
        ${figures.length > 0 && html`<dl class="headlines">${figures}</dl>`}
        ${tables(sections)}
        ${charts.map((chart) => raw(plot([chart])))}
        ${notes.length > 0 && html`<section><h2>Notes</h2>${paragraphs(notes)}</section>`}
        ${tables(appendix)}
        <section class="short">
          <h2>Proof</h2>
          <dl class="proof">${Object.entries(proof).map(([label, value]) => term(label, value))}</dl>
        </section>
      </body>
    </html>
  `;
  return String(page);
}
