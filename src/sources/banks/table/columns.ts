import { InputError } from '../../../core/errors.js';
import { quoted } from '../../../core/words.js';
import { findCell, namesIn } from '../../../files/mapping/find.js';
import type { ColumnRef, Mapping } from '../../../files/mapping/mapping.js';
import { missingColumn, nameKey } from '../../../files/read/columns.js';
import type { Table } from '../../../files/read/model.js';

/** Each field, with the columns that are taken for it unless a mapping names another. */
const USUAL_COLUMNS = {
  date: [
    'date',
    'booking date',
    'posting date',
    'posted_at',
    'transaction date',
    'completed date',
    'date completed (UTC)',
    'Buchungstag',
    'Buchungsdatum',
    'value date',
    'Datum',
  ],
  amount: ['amount', 'credit', 'credit amount', 'paid in', 'money in', 'Betrag', 'Montant', 'Bedrag'],
  amount_minor: ['amount_minor'],
  currency: ['currency', 'payment currency', 'Währung', 'Waehrung', 'Devise'],
  reference: [
    'reference',
    'description',
    'details',
    'memo',
    'narrative',
    'Verwendungszweck',
    'Libellé',
    'Mededelingen',
    'payment reference',
    'transaction description',
    'Omschrijving',
  ],
  payer: [
    'payer',
    'payee',
    'name',
    'counterparty',
    'counterparty name',
    'partner name',
    'sender',
    'Auftraggeber',
    'Auftraggeber/Empfänger',
    'Auftraggeber/Begünstigter',
    'Beguenstigter/Zahlungspflichtiger',
    'Zahlungspflichtige*r',
    'Name Zahlungsbeteiligter',
    'Naam/Omschrijving',
    'Naam tegenpartij',
    'Tegenrekeninghouder',
  ],
  id: ['id', 'transaction id'],
  direction: [
    'debit/credit',
    'credit/debit',
    'credit debit indicator',
    'dr/cr',
    'cr/dr',
    'Soll/Haben',
    'Af Bij',
    'direction',
    'D/C',
    'S/H',
    'transaction type',
    'type',
  ],
  status: ['status', 'state', 'Info'],
};
export type BankField = keyof typeof USUAL_COLUMNS;

/** A feed's words for the same things. */
const SYNONYMS: Readonly<Record<string, BankField>> = { posted_at: 'date', credit: 'amount', description: 'reference' };

const SYMBOLS: Readonly<Record<string, string>> = { '€': 'EUR', '£': 'GBP' };

export function mappedColumns(mapping: Mapping | undefined): Partial<Record<BankField, ColumnRef>> {
  const columns = Object.entries(mapping?.columns ?? {}).map(
    ([name, source]) => [SYNONYMS[name] ?? name, source] as const,
  );
  const unknown = columns.find(([name]) => !Object.hasOwn(USUAL_COLUMNS, name));
  if (!unknown) return Object.fromEntries(columns);
  throw new InputError({
    code: 'bad_mapping',
    problem: `the mapping for the bank sets ${quoted(unknown[0])}, which it cannot have`,
    remedy: `Its fields are ${Object.keys(USUAL_COLUMNS).join(', ')}.`,
  });
}

/** The column names that mark a statement's header. */
export const expectedColumns = (mapping: Mapping | undefined): string[] => [
  ...Object.values(mappedColumns(mapping)).flatMap(namesIn),
  ...Object.values(USUAL_COLUMNS).flat(),
];

/** A statement of one account often has its currency only in a heading, such as `Amount (GBP)`. */
function fromAmountHeading({ columns }: Table, field: BankField): ColumnRef[] {
  return columns.flatMap(({ name }): ColumnRef[] => {
    const [, heading = '', unit = ''] = /^(.+?) *\(([A-Z]{3}|€|£)\)$/.exec(name.trim()) ?? [];
    if (!USUAL_COLUMNS.amount.some((usual) => nameKey(usual) === nameKey(heading))) return [];
    if (field === 'currency') return [{ value: SYMBOLS[unit] ?? unit }];
    return field === 'amount' ? [{ column: name }] : [];
  });
}

/** The sources of a field that the table has, the likeliest first. */
export function sourcesOf(table: Table, field: BankField, mapping: Mapping | undefined): ColumnRef[] {
  const mapped = mappedColumns(mapping)[field];
  if (mapped === undefined) {
    const usual = USUAL_COLUMNS[field].filter((name) => findCell(table, name));
    return usual.length > 0 ? usual : fromAmountHeading(table, field);
  }
  if (findCell(table, mapped)) return [mapped];
  throw missingColumn(table, namesIn(mapped).find((name) => !findCell(table, name)) ?? field, 'Correct the mapping.');
}
