import { groupedBy } from '../../dist/core/groups.js';
import { namesIn } from '../../dist/files/mapping/find.js';
import { BUILT_IN_SOURCES } from '../../dist/sources/built-in.js';
import { layoutsOf } from '../../dist/sources/layouts/source.js';
import { capitalised, code, codes, paragraphs, section } from './markdown.mjs';

/** The headings in a column, an amount of money, or a list of either. */
function headingsIn(field) {
  if (!field) return [];
  if (Array.isArray(field)) return field.flatMap(headingsIn);
  return field.currency ? headingsIn([field.plus, field.minus, field.currency]) : namesIn(field);
}

function headingsReadBy({ cells, fields, kinds, also = [], snapshotTimes }) {
  const ofRules = [...kinds, ...also].flatMap((rule) => Object.values(rule.fields ?? {}));
  return headingsIn([Object.values(cells), Object.values(fields), ofRules, snapshotTimes]);
}

/** The layouts of one report differ only in how they spell some columns. */
function describe([report, spellings]) {
  const spelt = (at) => [...new Set(spellings.flatMap(({ needs }) => namesIn(needs[at])))];
  const needed = spellings[0].needs.map((_column, at) => spelt(at));
  const others = [...new Set(spellings.flatMap(headingsReadBy))].filter((heading) => !needed.flat().includes(heading));
  return section(
    3,
    capitalised(spellings[0].title),
    `The tables call it ${code(report)}. It needs these columns:`,
    needed.map((choices) => `- ${choices.map(code).join(' or ')}`).join('\n'),
    others.length > 0 && `It also reads these, if the file has them: ${codes(others)}.`,
  );
}

function describeSource([name, sources]) {
  const reports = groupedBy(layoutsOf(sources), ({ report }) => [report]);
  return section(2, name, [...reports].map(describe));
}

export function sourcesPage() {
  const sources = [...groupedBy(BUILT_IN_SOURCES, ({ name }) => [name])];
  return paragraphs(
    '# Built-in layouts',
    'daybook recognises each of these downloads by the columns that it needs. Case, spacing and punctuation may differ, and further columns do no harm. For any other file, write a [layout](layouts.md).',
    sources.map(describeSource),
  );
}
