import { option, words } from '../../../core/phrases.js';
import { type Sql, sql } from '../../../core/sql.js';
import { quoted } from '../../../core/words.js';
import type { PlainFractions } from '../model.js';
import type { DecimalMark } from '../options.js';
import { isFloatNoise } from './scaling.js';
import { type Inference, matches, proofs, type Question, type Spelling, soleKey } from './spelling.js';
import { fitsCurrency, SYMBOL } from './symbols.js';

export interface NumberColumn {
  text: Sql;
  examples: readonly string[];
  /** Examples from the file's other columns of numbers. */
  neighbours(): readonly string[];
  kind: 'integer' | 'money' | 'number';
  isTolerant: boolean;
  mark: DecimalMark | undefined;
  /** The CSV separator, which hints at the writer's locale. */
  separator: string | undefined;
  jsonType: Sql | undefined;
  fractions: PlainFractions | undefined;
  /** The row's currency code, which may stand beside an amount. */
  currency?: Sql | undefined;
}

const MARKS = { point: '.', comma: ',' };
const INTEGER = '-?[0-9]+';
const EXACT = {
  integer: INTEGER,
  money: `${INTEGER}(?:\\.[0-9]+)?`,
  number: '[-+]?(?:[0-9]+\\.?[0-9]*|\\.[0-9]+)(?:[eE][+-]?[0-9]+)?',
};
const GAP = '[ \u00A0\u202F]*';
const PLAIN_FRACTION = `${INTEGER}\\.[0-9]+`;
/** How a spreadsheet's accounting format shows zero. */
const ACCOUNTING_ZERO = `${SYMBOL}${GAP}-|-${GAP}${SYMBOL}`;
/** With this many different fractions, and more of them than `12.00` and its like, a column is in major units. */
const FRACTIONS_THAT_SHOW_A_UNIT = 10;
/** What only programs write, such as `5.` and `+.5e1`. */
const TERSE = '[-+]?(?:[0-9]+\\.|(?:[0-9]+\\.?[0-9]*|\\.[0-9]+)[eE][+-]?[0-9]+)';
const ANY_EXPONENT = '-?[0-9]+(?:\\.[0-9]+)?[eE][+-]?[0-9]+';
// From 10^11 on, a spreadsheet's exponent form has dropped digits.
const EXACT_EXPONENT = '-?[0-9](?:[.,][0-9]{1,14})?[eE](?:\\+?0*(?:[0-9]|10)|-0*[1-4])';

const decimalsPattern = (isInteger: boolean): string => (isInteger ? '0+' : '[0-9]+');

/** Digits with grouping and decimals. Without a mark, neither a point nor a comma may occur. */
function digitsPattern(mark: DecimalMark | undefined, decimals: string): string {
  const group = `[${{ point: ',', comma: '.', none: '' }[mark ?? 'none']} '’\u00A0\u202F\u2009]`;
  const lakhs = mark === 'point' ? '|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}' : '';
  const whole = `(?:[0-9]+|[1-9][0-9]{0,2}(?:${group}[0-9]{3})+${lakhs})`;
  return mark ? `(?:${whole}|${whole}?[${MARKS[mark]}]${decimals})` : whole;
}

/** A sign before or after the digits or brackets around them; and for amounts in major units, a currency symbol. */
function dressedPattern(mark: DecimalMark | undefined, isInteger = false, symbol = SYMBOL): string {
  const digits = digitsPattern(mark, decimalsPattern(isInteger));
  if (isInteger) return `[-+−]?${digits}|${digits}-|\\(${digits}\\)`;
  const amount = `(?:${symbol}${GAP}${digits}|${digits}(?:${GAP}${symbol})?)`;
  return `[-+−]?${GAP}${amount}|${symbol}${GAP}(?:[-−]${digits}|\\(${digits}\\))|${amount}-|\\(${amount}\\)`;
}

const whole = (pattern: string): RegExp => new RegExp(`^(?:${pattern})$`);
const IS_INTEGER = whole(INTEGER);
const IS_PLAIN_FRACTION = whole(PLAIN_FRACTION);
const MAY_BE_NOISY_INTEGER = /^-?\d+[.,](?:000|999)\d+$/;
const IS_TERSE = whole(TERSE);
const IS_ACCOUNTING_ZERO = whole(ACCOUNTING_ZERO);
const IS_EXPONENT = whole(ANY_EXPONENT.replace('\\.', '[.,]'));
const READS_WITH = { point: whole(dressedPattern('point')), comma: whole(dressedPattern('comma')) };
const CODE = /^[A-Z]{3}\s?|\s?[A-Z]{3}$/;

/** The decimal marks with which a text is a number. */
export const marksReading = (example: string): DecimalMark[] =>
  (['point', 'comma'] as const).filter((mark) => READS_WITH[mark].test(example.replace(CODE, '')));

export const isPlainFraction = (example: string): boolean => IS_PLAIN_FRACTION.test(example);

export const isAmbiguous = (example: string): boolean => /[.,]/.test(example) && marksReading(example).length === 2;

function markProvedBy(example: string): DecimalMark | undefined {
  const marks = marksReading(example);
  return marks.length === 1 ? marks[0] : undefined;
}

/** Spellings whose value is a plain decimal as text, such as `-1234.5`. An integer's has no fraction but zeros. */
export function learnNumbers(column: NumberColumn): Inference {
  const { text, kind, jsonType } = column;
  const exact = { fits: matches(text, EXACT[kind]), value: text };
  if (!column.isTolerant) return { spellings: [exact] };
  if (column.fractions?.hasStored) return learnBesideStored(column, column.fractions.typed);
  if (!jsonType) return learnFromExamples(column);

  // A JSON number has a decimal point whatever the strings beside it have, and so have strings that show no comma.
  const mark = column.mark ?? (column.examples.some((example) => example.includes(',')) ? undefined : 'point');
  const inferred = learnFromExamples({ ...column, mark });
  if ('question' in inferred) return inferred;
  const isNumber = matches(text, kind === 'integer' ? `${INTEGER}(?:\\.0+)?` : EXACT[kind]);
  const number = { fits: sql`${jsonType} <> 'VARCHAR'`, value: sql`CASE WHEN ${isNumber} THEN ${text} END` };
  return { spellings: [number, ...inferred.spellings] };
}

/** A sheet's stored fraction has a point whatever people typed beside it, and shows nothing of how they type. */
function learnBesideStored(column: NumberColumn, typed: readonly string[]): Inference {
  const { text, kind } = column;
  const examples = [...column.examples.filter((example) => !isPlainFraction(example)), ...typed];
  const lookalike = typed.find(isAmbiguous);
  if (lookalike && (column.mark ?? soleKey(proofs(examples, markProvedBy))) !== 'point') {
    const problem = 'is text that could have grouped digits, among numbers that look the same';
    const remedy = words`Convert the column's text to numbers, or give ${option('reading.decimalMark', 'point')} if its point is a decimal point.`;
    return { question: { code: 'ambiguous_number', example: lookalike, problem, remedy } };
  }
  const inferred = learnFromExamples({ ...column, examples });
  if ('question' in inferred) return inferred;
  const isWhole = sql`${matches(text, `${INTEGER}\\.0+`)} OR ${isFloatNoise(text, 0)}`;
  const value = kind === 'integer' ? sql`CASE WHEN ${isWhole} THEN ${text} END` : text;
  return { spellings: [{ fits: matches(text, PLAIN_FRACTION), value }, ...inferred.spellings] };
}

function learnFromExamples(column: NumberColumn): Inference {
  const { text, examples } = column;
  const integer = { fits: matches(text, INTEGER), value: text };
  const untidy = examples.filter((example) => !IS_INTEGER.test(example));
  if (untidy.length === 0) return { spellings: [integer] };

  const proved = proofs(untidy, markProvedBy);
  const ambiguous = untidy.find(isAmbiguous);
  let mark = column.mark ?? soleKey(proved);
  if (!mark && ambiguous !== undefined && proved.size === 0) {
    mark = soleKey(proofs(column.neighbours(), markProvedBy)) ?? markOfWholeNumbers(column, ambiguous);
  }
  if (!mark && ambiguous !== undefined) return { question: markQuestion(ambiguous, evidenceOf(proved)) };
  if (column.kind === 'integer' && mark) return learnWholeNumbers(column, untidy, mark, integer);
  return { spellings: [integer, ...untidy.flatMap((example) => spellingsOf(example, mark, column))] };
}

/** A fraction has no place among whole numbers, so it casts doubt on the cells that would pass for whole. */
function learnWholeNumbers(column: NumberColumn, untidy: string[], mark: DecimalMark, integer: Spelling): Inference {
  const decimalsOf = (example: string): string => example.split(MARKS[mark])[1]?.match(/^\d+/)?.[0] ?? '';
  const withDecimals = [...new Set(untidy)].filter((example) => !IS_EXPONENT.test(example) && decimalsOf(example));
  const fractions = withDecimals.filter(
    (example) => /[1-9]/.test(decimalsOf(example)) && !MAY_BE_NOISY_INTEGER.test(example),
  );
  const [fraction] = fractions.filter((example) => !isAmbiguous(example));
  const thousand = withDecimals.find((example) => isAmbiguous(example) && decimalsOf(example) === '000');
  if (!column.mark && fraction && thousand) {
    return { question: markQuestion(thousand, `${quoted(fraction)}, which is no whole number, cannot settle it`) };
  }
  const isMajor = fractions.length >= Math.max(FRACTIONS_THAT_SHOW_A_UNIT, withDecimals.length / 2);
  return { spellings: [integer, ...(isMajor ? [] : untidy.flatMap((example) => spellingsOf(example, mark, column)))] };
}

/** In a column of whole numbers `1,234` can only be grouped, unless every cell could be showing three decimals. */
function markOfWholeNumbers({ kind, examples, separator }: NumberColumn, ambiguous: string): DecimalMark | undefined {
  if (kind !== 'integer' || examples.every((example) => /[.,]000\D*$/.test(example))) return undefined;
  // Where the separator suggests that this very mark is the writer's decimal mark, the cell may be a stray fraction.
  if (ambiguous.includes(',')) return separator === ';' ? undefined : 'point';
  return separator === ',' ? undefined : 'comma';
}

const evidenceOf = (proved: Map<DecimalMark, string>): string =>
  proved.size > 0
    ? `the column has both ${[...proved.values()].map(quoted).join(' and ')}`
    : 'no other cell settles it';

function markQuestion(example: string, evidence: string): Question {
  return {
    code: 'ambiguous_number',
    example,
    problem: `could have grouped digits or three decimals, and ${evidence}`,
    remedy: words`Give ${option('reading.decimalMark', 'point')} (as in 1,234.50) or ${option('reading.decimalMark', 'comma')} (as in 1.234,50).`,
  };
}

function spellingsOf(example: string, settled: DecimalMark | undefined, column: NumberColumn): Spelling[] {
  const { text, kind, currency } = column;
  if (IS_EXPONENT.test(example)) {
    const pointed = sql`replace(${text}, ',', '.')`;
    if (kind === 'number') return [{ fits: matches(pointed, ANY_EXPONENT), value: pointed }];
    const value = sql`try_cast(${pointed} AS DECIMAL(38, 18))`;
    const isExact = kind === 'integer' ? sql`${value} % 1 = 0` : true;
    return [{ fits: sql`${matches(text, EXACT_EXPONENT)} AND ${isExact}`, value: sql`${value}::VARCHAR` }];
  }
  if (kind !== 'integer' && IS_ACCOUNTING_ZERO.test(example)) {
    return [{ fits: matches(text, ACCOUNTING_ZERO), value: sql`'0'` }];
  }
  if (marksReading(example).length === 0) {
    return kind === 'number' && IS_TERSE.test(example) ? [{ fits: matches(text, TERSE), value: text }] : [];
  }
  const mark = settled ?? markProvedBy(example);
  // With both marks in use, a cell that either could read must stay unread, so that it raises the question.
  const isClear = (cell: Sql): Sql =>
    settled || !mark ? sql`true` : sql`NOT ${matches(cell, '[^0-9.,]*[1-9][0-9]{0,2}[.,][0-9]{3}[^0-9.,]*')}`;
  const pointed = (digits: Sql): Sql => (mark === 'comma' ? sql`replace(${digits}, ',', '.')` : digits);
  if (kind === 'integer' && mark && MAY_BE_NOISY_INTEGER.test(example) && !/[.,]0+$/.test(example)) {
    const fits = sql`${matches(text, `${INTEGER}[${MARKS[mark]}][0-9]+`)} AND ${isFloatNoise(pointed(text), 0)}`;
    return [{ fits, value: pointed(text) }];
  }
  const plain = `-?[0-9]*[${MARKS[mark ?? 'point']}]${decimalsPattern(kind === 'integer')}`;
  if (mark && whole(plain).test(example)) {
    return [{ fits: sql`${matches(text, plain)} AND ${isClear(text)}`, value: pointed(text) }];
  }
  const cell = currency && CODE.test(example) ? sql`trim(replace(${text}, ${currency}, ''))` : text;
  const digits = sql`regexp_replace(${cell}, ${`[^0-9${mark ? MARKS[mark] : ''}]+`}, '', 'g')`;
  const isDressed = currency
    ? isDressedLike(example, cell, mark, currency)
    : matches(cell, dressedPattern(mark, kind === 'integer'));
  return [
    {
      fits: sql`${isDressed} AND ${isClear(cell)}`,
      value: sql`CASE WHEN regexp_matches(${cell}, '[-−(]') THEN '-' ELSE '' END || ${pointed(digits)}`,
    },
  ];
}

/** Each symbol is a spelling of its own, which fits only the rows whose currency it can stand for. */
function isDressedLike(example: string, cell: Sql, mark: DecimalMark | undefined, currency: Sql): Sql {
  const [symbol = ''] = example.replace(CODE, '').match(SYMBOL) ?? [];
  const isDressed = matches(cell, dressedPattern(mark, false, `(?:${symbol.replace('$', '[$]')})`));
  return symbol ? sql`${isDressed} AND ${fitsCurrency(symbol, currency)}` : isDressed;
}
