import { DECLARATION, SPREADSHEET_NAMESPACE } from './xml.js';

const FONTS = {
  body: '<sz val="11"/>',
  bold: '<b/><sz val="11"/>',
  title: '<b/><sz val="16"/>',
};

export interface Look {
  /** A number format, such as `#,##0.00`. */
  format?: string;
  font?: keyof typeof FONTS;
  shaded?: boolean;
  ruledAbove?: boolean;
  align?: 'left' | 'right';
  wrap?: boolean;
  /** At the top of its row, which a neighbour that wraps may make taller. */
  top?: boolean;
  indented?: boolean;
}

export const HEADER: Look = { font: 'bold', shaded: true };

// Lower numbers name the built-in formats.
const FIRST_FORMAT_ID = 164;

const FILLS = [
  '<fill><patternFill patternType="none"/></fill>',
  '<fill><patternFill patternType="gray125"/></fill>',
  '<fill><patternFill patternType="solid"><fgColor rgb="FFE3E8EF"/></patternFill></fill>',
];

const BORDERS = [
  '<border><left/><right/><top/><bottom/><diagonal/></border>',
  '<border><left/><right/><top style="thin"><color auto="1"/></top><bottom/><diagonal/></border>',
];

export const withDecimals = (format: string, decimals: number): string =>
  decimals > 0 ? `${format}.${'0'.repeat(decimals)}` : format;

const list = (tag: string, items: readonly string[]): string =>
  `<${tag} count="${items.length}">${items.join('')}</${tag}>`;

function alignmentXml({ align, wrap, top, indented }: Look): string {
  const further = [top && ' vertical="top"', wrap && ' wrapText="1"', indented && ' indent="1"'];
  return `<alignment horizontal="${align ?? 'general'}"${further.filter(Boolean).join('')}/>`;
}

function styleXml(look: Look, formats: string[]): string {
  const { format, font = 'body', shaded, ruledAbove } = look;
  const attributes = [
    `numFmtId="${format ? FIRST_FORMAT_ID + formats.indexOf(format) : 0}"`,
    `fontId="${Object.keys(FONTS).indexOf(font)}"`,
    `fillId="${shaded ? 2 : 0}"`,
    `borderId="${ruledAbove ? 1 : 0}"`,
    'xfId="0" applyNumberFormat="1" applyFont="1" applyFill="1" applyBorder="1" applyAlignment="1"',
  ];
  return `<xf ${attributes.join(' ')}>${alignmentXml(look)}</xf>`;
}

/** The looks that a workbook uses. A cell names one by its number. */
export class Styles {
  readonly #looks = new Map<string, Look>([['{}', {}]]);

  numberOf(look: Look): number {
    const key = JSON.stringify(look);
    this.#looks.set(key, look);
    return [...this.#looks.keys()].indexOf(key);
  }

  xml(): string {
    const looks = [...this.#looks.values()];
    const formats = [...new Set(looks.flatMap((look) => look.format ?? []))];
    const codes = formats.map((code, at) => `<numFmt numFmtId="${FIRST_FORMAT_ID + at}" formatCode="${code}"/>`);
    const fonts = Object.values(FONTS).map((font) => `<font>${font}<name val="Calibri"/><family val="2"/></font>`);
    const styles = looks.map((look) => styleXml(look, formats));
    return [
      `${DECLARATION}<styleSheet xmlns="${SPREADSHEET_NAMESPACE}">`,
      list('numFmts', codes),
      list('fonts', fonts),
      list('fills', FILLS),
      list('borders', BORDERS),
      list('cellStyleXfs', ['<xf numFmtId="0" fontId="0" fillId="0" borderId="0"/>']),
      list('cellXfs', styles),
      list('cellStyles', ['<cellStyle name="Normal" xfId="0" builtinId="0"/>']),
      '</styleSheet>',
    ].join('');
  }
}
