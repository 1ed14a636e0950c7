import { groupedBy } from '../../dist/core/groups.js';
import { namesIn } from '../../dist/files/mapping/find.js';
import { BUILT_IN_SOURCES } from '../../dist/sources/built-in.js';
import { capitalised, code, codes, paragraphs, section } from './markdown.mjs';

/** The headings in a column, an amount of money, or a list of either. */
function headingsIn(field) {
  if (!field) return [];
  if (Array.isArray(field)) return field.flatMap(headingsIn);
  return field.currency ? headingsIn([field.plus, field.minus, field.currency]) : namesIn(field);
}

function headingsReadBy({ cells, fields, kinds, also = [], snapshotTimes }) {
  const ofRules = [...kinds, ...also].flatMap((rule) => Object.values(rule.fields ?? {}));
  return new Set(headingsIn([Object.values(cells), Object.values(fields), ofRules, snapshotTimes]));
}

function describe(layout) {
  const needed = layout.needs.map(namesIn);
  const others = [...headingsReadBy(layout)].filter((heading) => !needed.flat().includes(heading));
  return section(
    3,
    capitalised(layout.title),
    `The tables call it ${code(layout.report)}. It needs these columns:`,
    needed.map((choices) => `- ${choices.map(code).join(' or ')}`).join('\n'),
    others.length > 0 && `It also reads these, if the file has them: ${codes(others)}.`,
  );
}

export function sourcesPage() {
  const sources = [...groupedBy(BUILT_IN_SOURCES, ({ name }) => [name])];
  return paragraphs(
    '# Built-in layouts',
    'daybook recognises each of these downloads by the columns that it needs. Case, spacing and punctuation may differ, and further columns do no harm. For any other file, write a [layout](layouts.md).',
    sources.map(([name, each]) => section(2, name, each.flatMap(({ layouts }) => layouts).map(describe))),
  );
}
