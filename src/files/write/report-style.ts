/**
 * The look of every printable page. Paper is always light, whatever the screen's scheme. Nothing scrolls on paper, so
 * a table's type shrinks until its `--ems` fit into `--room`: the width of A4, which is narrower than Letter.
 */
export const PAGE_STYLE = `
:root { --ink: #1a2027; --soft: #56606c; --rule: #dde2e8; --paper: #fff; --room: 55rem }
@media screen and (prefers-color-scheme: dark) {
  :root { color-scheme: dark; --ink: #edf0f3; --soft: #a9b3bf; --rule: #2f3740; --paper: #14181d }
}
body { max-width: 55rem; margin: 2.5rem auto; padding: 0 1.25rem; background: var(--paper); color: var(--ink);
  font: 14px/1.5 system-ui, sans-serif; overflow-wrap: break-word }
h1 { margin: 0 0 0.5rem; font-size: 1.6rem; line-height: 1.25 }
h2 { margin: 2rem 0 0.4rem; font-size: 1.05rem; break-after: avoid }
p, dt, th { color: var(--soft) }
p { margin: 0.25rem 0 }
dl, dd { margin: 0 }
.caption { break-after: avoid }
.headlines { display: flex; flex-wrap: wrap; gap: 0.75rem 3rem; margin: 1.5rem 0; padding: 1rem 0;
  border-block: 1px solid var(--rule) }
.headlines dd { font-size: 1.6rem; font-weight: 600; white-space: nowrap }
@media screen { section { overflow-x: auto } }
table { min-width: 45%; border-collapse: collapse; font-variant-numeric: tabular-nums;
  font-size: min(1em, var(--room) / var(--ems)) }
th, td { padding: 0.3em 0 0.3em 1em; border-bottom: 1px solid var(--rule); text-align: left }
th:first-child, td:first-child { padding-left: 0 }
th { font-weight: 500; vertical-align: bottom }
td { vertical-align: top }
tr, .short, .plot { break-inside: avoid }
.figure { text-align: right }
td.figure { white-space: nowrap }
.total td { border: 0; font-weight: 600 }
.plot { display: block; margin-top: 1.5rem }
.proof dd { margin-bottom: 0.4rem; font-family: ui-monospace, monospace; overflow-wrap: anywhere }
@page { margin: 15mm }
@media print {
  :root { --room: 178mm }
  body { max-width: none; margin: 0; padding: 0; font-size: 9.5pt }
  h2 { margin-top: 1.25rem }
}`;
