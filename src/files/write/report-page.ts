import { html, raw } from 'hono/html';
import { type Figure, figureText, type Overview, type Section } from './overview.js';
import { type Chart, plot } from './plot.js';

export interface ReportPage extends Overview {
  /** The few figures that a reader should take away. */
  headlines: { label: string; figure: Figure }[];
  charts: Chart[];
  /** What lets a reader check the report, as labelled values. */
  proof: Record<string, string>;
}

type Markup = ReturnType<typeof html>;

const STYLE = `
:root { color-scheme: light dark; --ink: #1a2027; --soft: #56606c; --rule: #dde2e8; --paper: #fff }
@media screen and (prefers-color-scheme: dark) { :root { --ink: #edf0f3; --soft: #a9b3bf; --rule: #2f3740; --paper: #14181d } }
body { max-width: 55rem; margin: 2.5rem auto; padding: 0 1.25rem; background: var(--paper); color: var(--ink);
  font: 14px/1.5 system-ui, sans-serif }
h1 { margin: 0; font-size: 1.6rem }
h2 { margin: 2rem 0 0.4rem; font-size: 1.05rem }
p, dt, th { color: var(--soft) }
p { margin: 0.25rem 0 }
dl, dd { margin: 0 }
.headlines { display: flex; flex-wrap: wrap; gap: 0.75rem 3rem; margin: 1.5rem 0; padding: 1rem 0;
  border-block: 1px solid var(--rule) }
.headlines dd { font-size: 1.6rem; font-weight: 600 }
section { overflow-x: auto; break-inside: avoid }
table { min-width: 45%; border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: 0.3rem 1.25rem 0.3rem 0; border-bottom: 1px solid var(--rule); text-align: left; overflow-wrap: break-word }
th { font-weight: 500 }
.figure { text-align: right; white-space: nowrap }
tfoot td { border: 0; font-weight: 600 }
.plot { margin: 1.5rem 0 0 -1.25rem; break-inside: avoid }
.proof dd { margin-bottom: 0.4rem; font-family: ui-monospace, monospace; overflow-wrap: anywhere }
@media print { body { margin: 0 auto; font-size: 10pt } }`;

function table({ title, header, rows, total }: Section): Markup {
  const alignments = header.map((_, index) => (rows.some((row) => typeof row[index] !== 'string') ? 'figure' : 'text'));
  const line = (row: Figure[]): Markup =>
    html`<tr>${row.map((figure, index) => html`<td class="${alignments[index]}">${figureText(figure)}</td>`)}</tr>`;
  return html`
    <section>
      ${title && html`<h2>${title}</h2>`}
      <table>
        <thead><tr>${header.map((name, index) => html`<th class="${alignments[index]}">${name}</th>`)}</tr></thead>
        <tbody>${rows.map(line)}</tbody>
        ${total && html`<tfoot>${line(total)}</tfoot>`}
      </table>
    </section>`;
}

/** One printable page that needs no other file and runs no script. The `html` tag escapes every value. */
export async function reportPage({
  title,
  lead,
  headlines,
  charts,
  sections,
  notes,
  proof,
}: ReportPage): Promise<string> {
  const paragraphs = (texts: readonly string[]): Markup[] => texts.map((text) => html`<p>${text}</p>`);
  const term = (label: string, value: string): Markup => html`<div><dt>${label}</dt><dd>${value}</dd></div>`;
  const page = await html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8">
        <meta name="viewport" content="width=device-width, initial-scale=1">
        <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
        <title>${title}</title>
        <style>${raw(STYLE)}</style>
      </head>
      <body>
        <h1>${title}</h1>
        ${paragraphs(lead)}
        <dl class="headlines">${headlines.map(({ label, figure }) => term(label, figureText(figure)))}</dl>
        ${sections.filter(({ rows }) => rows.length > 0).map(table)}
        ${charts.map((chart) => raw(plot([chart])))}
        ${notes.length > 0 && html`<section><h2>Notes</h2>${paragraphs(notes)}</section>`}
        <section>
          <h2>Proof</h2>
          <dl class="proof">${Object.entries(proof).map(([label, value]) => term(label, value))}</dl>
        </section>
      </body>
    </html>
  `;
  return String(page);
}
