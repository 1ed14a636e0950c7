import { formatMoney } from '../../core/currencies.js';
import { cutoffInZone } from '../../core/time.js';
import type { Figure, Overview, Section } from '../../files/write/overview.js';
import type { RunReport } from '../../runs/report.js';
import { CHECKSUMS_ENTRY, resultEntry } from './layout.js';

// A file's name must not be able to pass for another line of the report.
const oneLine = (text: string): string => text.replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, '?');

const textOf = (figure: Figure): string =>
  typeof figure === 'object' ? formatMoney(figure.minor, figure.currency) : oneLine(String(figure));

/** Columns of figures are aligned on the right. */
function columns({ header, rows, total }: Section): string {
  const lines = [header, ...rows, ...(total ? [total] : [])].map((row) => row.map(textOf));
  const padded = header.map((_title, index) => {
    const width = lines.reduce((widest, line) => Math.max(widest, line[index]?.length ?? 0), 0);
    return (cell: string): string => (typeof rows[0]?.[index] === 'string' ? cell.padEnd(width) : cell.padStart(width));
  });
  const aligned = (line: string[]): string => line.map((cell, index) => padded[index]?.(cell)).join('  ');
  return lines.map((line) => aligned(line).trimEnd()).join('\n');
}

/** What a bundle holds and how to check it, for a person who may not have daybook. */
export function bundleReport(
  report: RunReport,
  overview: Overview,
  evidence: ReadonlyMap<string, string>,
  contents: readonly string[],
): string {
  const { id, name, cutoff, timezone, offset, startedAt, version, rules, seal, counts, files, notices } = report;
  const versions = Object.entries(rules).map(([step, rule]) => `${step} ${rule}`);
  const paragraphs = [
    [
      oneLine(
        `${overview.title}${name ? ` (${name})` : ''}${cutoff ? ` as of ${cutoffInZone(cutoff, offset ?? timezone)}` : ''}`,
      ),
      `Run ${id}, started ${startedAt} by daybook ${version} (rules: ${versions.join(', ')})`,
      `Seal: ${seal}`,
    ].join('\n'),
    'This bundle holds the raw input files, with any names, addresses and e-mails that are in them.',
    ...contents.map(oneLine),
    ...overview.sections.map(columns),
    notices.map((notice) => `Note: ${oneLine(notice)}`).join('\n'),
    columns({
      header: ['Result', 'Rows'],
      rows: Object.entries(counts).map(([table, rows]) => [resultEntry(table), rows]),
    }),
    columns({
      header: ['Input', 'Read as', 'Bytes', 'Copy'],
      rows: files.map((file) => [file.name, file.role, file.bytes, evidence.get(file.sha256) ?? '']),
    }),
    columns({
      header: ['To check that', 'Run'],
      rows: [
        ['no file was damaged', `sha256sum -c ${CHECKSUMS_ENTRY}`],
        ['the results follow from the inputs', 'daybook replay BUNDLE.zip'],
        ['a seal that you hold covers it', 'daybook replay BUNDLE.zip --seal SEAL'],
        ['single items are right', 'daybook open BUNDLE.zip, then daybook sample --size 25 --seed SEED'],
      ],
    }),
  ];
  return `${paragraphs.filter(Boolean).join('\n\n')}\n`;
}
