import { type Sql, sql } from '../../../core/sql.js';

export const SYMBOL = '(?:[A-Z]{0,2}[$€£¥₹₩₺₪₽₴₫฿]|zł|Kč|kr|Ft|lei)';

let symbolsByCode: Map<string, string[]> | undefined;

/** The narrow and the full one, such as `$` and `CA$`. */
const symbolsOf = (currency: string): string[] =>
  (['narrowSymbol', 'symbol'] as const).map((currencyDisplay) => {
    const parts = new Intl.NumberFormat('en', { style: 'currency', currency, currencyDisplay }).formatToParts(0);
    return parts.find(({ type }) => type === 'currency')?.value ?? currency;
  });

/** Letters before a sign name the country, as a code's first letters do: `US$`, `S$`. */
function standsFor(symbol: string, code: string, known: string[]): boolean {
  const sign = symbol.replace(/^[A-Z]+(?=\W$)/, '');
  const country = symbol.slice(0, -sign.length);
  return known.includes(symbol) || (code.startsWith(country) && known.some((other) => other.endsWith(sign)));
}

export const isSymbolOf = (symbol: string, code: string): boolean => standsFor(symbol, code, symbolsOf(code));

/** False where the symbol belongs to other currencies than this one. An unknown code contradicts nothing. */
export function fitsCurrency(symbol: string, currency: Sql): Sql {
  symbolsByCode ??= new Map(Intl.supportedValuesOf('currency').map((code) => [code, symbolsOf(code)]));
  const others = [...symbolsByCode].filter(([code, known]) => !standsFor(symbol, code, known)).map(([code]) => code);
  return sql`NOT contains(${` ${others.join(' ')} `}, concat(' ', ${currency}, ' '))`;
}
