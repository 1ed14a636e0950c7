import { type Part, writeArchive } from './archive.js';
import { DECLARATION, SPREADSHEET_NAMESPACE } from './xml.js';

export interface Sheet extends Pick<Part, 'xml'> {
  /** One of daybook's own names, which need no escaping. */
  name: string;
  /** The range that has filters, such as `A1:C9`. */
  filtered?: string;
  /** The number of the row that is repeated on each printed page. */
  headerRow?: number;
}

const PACKAGE = 'http://schemas.openxmlformats.org/package/2006';
const RELATIONSHIPS = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';

const sheetPath = (position: number): string => `worksheets/sheet${position + 1}.xml`;

function contentTypes(sheets: readonly Sheet[]): string {
  const override = (path: string, type: string): string =>
    `<Override PartName="/xl/${path}" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.${type}+xml"/>`;
  return [
    `<Types xmlns="${PACKAGE}/content-types">`,
    '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>',
    '<Default Extension="xml" ContentType="application/xml"/>',
    override('workbook.xml', 'sheet.main'),
    override('styles.xml', 'styles'),
    ...sheets.map((_, at) => override(sheetPath(at), 'worksheet')),
    '</Types>',
  ].join('');
}

function relationships(targets: readonly (readonly [type: string, path: string])[]): string {
  const links = targets.map(
    ([type, path], at) => `<Relationship Id="rId${at + 1}" Type="${RELATIONSHIPS}/${type}" Target="${path}"/>`,
  );
  return `<Relationships xmlns="${PACKAGE}/relationships">${links.join('')}</Relationships>`;
}

function workbook(sheets: readonly Sheet[]): string {
  const entries = sheets.map(({ name }, at) => `<sheet name="${name}" sheetId="${at + 1}" r:id="rId${at + 1}"/>`);
  const filters = sheets.flatMap(({ name, filtered }, at) => {
    if (!filtered) return [];
    const range = `'${name}'!${filtered.replace(/[A-Z]+|\d+/g, '$$$&')}`;
    return `<definedName name="_xlnm._FilterDatabase" localSheetId="${at}" hidden="1">${range}</definedName>`;
  });
  const headers = sheets.flatMap(({ name, headerRow: row }, at) =>
    row ? `<definedName name="_xlnm.Print_Titles" localSheetId="${at}">'${name}'!$${row}:$${row}</definedName>` : [],
  );
  const names = [...filters, ...headers].join('');
  return [
    `<workbook xmlns="${SPREADSHEET_NAMESPACE}" xmlns:r="${RELATIONSHIPS}"><bookViews><workbookView/></bookViews>`,
    `<sheets>${entries.join('')}</sheets>${names && `<definedNames>${names}</definedNames>`}</workbook>`,
  ].join('');
}

/** Zips the sheets with the parts that make them a workbook. */
export function writePackage(sheets: Sheet[], styles: string, path: string, signal: AbortSignal): Promise<void> {
  const sheetLinks = sheets.map((_, at) => ['worksheet', sheetPath(at)] as const);
  const around = {
    '[Content_Types].xml': DECLARATION + contentTypes(sheets),
    '_rels/.rels': DECLARATION + relationships([['officeDocument', 'xl/workbook.xml']]),
    'xl/workbook.xml': DECLARATION + workbook(sheets),
    'xl/_rels/workbook.xml.rels': DECLARATION + relationships([...sheetLinks, ['styles', 'styles.xml']]),
    'xl/styles.xml': styles,
  };
  const parts: Part[] = [
    ...Object.entries(around).map(([name, text]) => ({ path: name, xml: () => [text] })),
    ...sheets.map(({ xml }, at) => ({ path: `xl/${sheetPath(at)}`, xml })),
  ];
  return writeArchive(parts, path, signal);
}
