// The headings that banks give their columns, the likeliest first. Case, accents and punctuation make no difference.
import { nameKey } from '../../../files/read/columns.js';

const list = (text: string): string[] => text.split(/[,\n]/).flatMap((heading) => heading.trim() || []);

const BOOKING_DATES = list(`
  booking date, posting date, posted_at, posted date, post date, date posted, book date, booked, entry date
  accounting date, Buchungstag, Buchungsdatum, Buchung, Boekdatum, Boekingsdatum, Date comptable
  Date de comptabilisation, Data contabile, Data di registrazione, Fecha contable, Data lançamento, Bokföringsdag
  Bokföringsdatum, Bokført dato, Bokføringsdato, Bogføringsdato, Bogført, Kirjauspäivä, Data księgowania
  Datum zaúčtování, Dátum zaúčtovania, Könyvelés dátuma`);

const VALUE_DATES = list(`
  value date, Wertstellung, Wertstellungsdatum, Valutadatum, Valuta, Wert, Rentedatum, Date de valeur, Date valeur
  Data valuta, Fecha valor, F. valor, Data valor, Valutadag, Rentedato, Arvopäivä, Data waluty, Értéknap`);

/** Those of the headings of an account that do not say whose it is. */
export const ANYONES_ACCOUNT = list('account, account number, account no, Numéro de compte, Compte, Číslo účtu');

export const HEADINGS = {
  date: [
    'date',
    ...BOOKING_DATES,
    ...list(`
      completed date, date completed (UTC), date completed, Abschlussdatum, Data di completamento, Date de fin
      transaction date, Datum, Transactiedatum, Date opération, Date d'opération, Date de l'opération, Data
      Data operazione, Fecha, Fecha operación, Data movimento, Transaktionsdatum, Dato, Päivämäärä, Data operacji
      Data transakcji, Dátum, Tranzakció dátuma, Kuupäev, Datums`),
    ...VALUE_DATES,
  ],
  amount: list(`
    amount, transaction amount, Betrag, Buchungsbetrag, Umsatz, Bedrag, Transactiebedrag, Montant, Importo, Importe
    Import, Valor, Montante, Belopp, Beløb, Beløp, Määrä, Summa, Kwota, Kwota operacji, Kwota transakcji, Částka
    Zaúčtovaná částka, Objem, Suma, Összeg, Iznos, Znesek, Ποσό`),
  amount_minor: ['amount_minor'],
  credit: list(`
    credit, credits, credit amount, amount credit, paid in, money in, in, deposit, deposits, inflow, Haben, Gutschrift
    Gutschriften, Eingang, Einnahmen, Bij, Accredito, Accrediti, Entrate, Avere, Abono, Abonos, Haber, Ingreso, Crédito
    Insättning, Inn på konto, Inn, Innskudd, Indsat, Uznania, Wpływy, Jóváírás, Kredit`),
  debit: list(`
    debit, debits, debit amount, amount debit, paid out, money out, out, withdrawal, withdrawals, outflow, Soll
    Belastung, Belastungen, Lastschrift, Ausgang, Ausgaben, Af, Debet, Addebito, Addebiti, Uscite, Dare, Cargo, Cargos
    Debe, Gasto, Débito, Uttag, Ut fra konto, Ut av konto, Ut, Uttak, Hævet, Obciążenia, Wydatki, Terhelés`),
  balance: list(`
    balance, running balance, running bal., balance after transaction, resulting balance, account balance, Saldo
    Saldo nach Buchung, Kontostand, Saldo na trn, Saldo na mutatie, Solde, Saldo contabile, Saldo contable
    Bokfört saldo, Saldo po operacji, Saldo po transakcji, Zůstatek, Zostatok, Egyenleg, Sold`),
  fee: list('fee, Gebühr, Frais, Costo, Commissione, Comisión, Kosten'),
  currency: list(`
    currency, payment currency, account currency, currency code, ccy, Währung, Waehrung, Buchungswährung, Whg, Munt
    Muntsoort, Valuta, Valutacode, Devise, Monnaie, Monn., Divisa, Moneda, Moeda, Valuutta, Waluta, Měna, Měna účtu
    Tranzakció devizaneme, Devizanem, Pénznem, Valiuta`),
  reference: list(`
    reference, description, details, memo, narrative, Verwendungszweck, Libellé, Mededelingen, payment reference
    transaction description, Omschrijving, transaction details, particulars, text, message, purpose, Beschreibung
    Mitteilung, Avisierungstext, Mededeling, Betalingskenmerk, Communication, Libellé opération, Descrizione, Causale
    Descrizione operazione, Concepto, Descripción, Descrição, Descritivo, Beskrivning, Meddelande, Tekst, Beskrivelse
    Forklaring, Viesti, Selitys, Tytuł, Opis, Opis operacji, Zpráva pro příjemce, Popis, Közlemény, Selgitus`),
  payer: list(`
    payer, payee, name, counterparty, counterparty name, partner name, sender, payer name, beneficiary, Auftraggeber
    Auftraggeber/Empfänger, Auftraggeber/Begünstigter, Begünstigter/Auftraggeber, Beguenstigter/Zahlungspflichtiger
    Zahlungspflichtige*r, Name Zahlungsbeteiligter, Empfänger, Naam/Omschrijving, Naam tegenpartij, Naam
    Tegenrekeninghouder, Contrepartie, Nom de la contrepartie, Ordinante, Ordenante, Avsändare, Afsender
    Saaja/Maksaja, Maksaja, Nadawca/Odbiorca, Dane kontrahenta, Název protiúčtu, Partner neve`),
  id: list(`
    id, transaction id, bank reference, record id, Transaktions-ID, Transaktions-Nr., N° de transaction
    Transactiereferentie, Buchungsreferenz, Arkistointitunnus, ID pohybu, ID transakce`),
  account: list(`
    IBAN Auftragskonto, Auftragskonto, IBAN Auftraggeberkonto, Auftraggeberkonto, IBAN Kontoinhaber, IBAN/BBAN
    account IBAN, Rekening, Rekeningnummer`).concat(ANYONES_ACCOUNT),
  direction: list(`
    debit/credit, credit/debit, credit debit indicator, dr/cr, cr/dr, Soll/Haben, Af Bij, direction, D/C, C/D, D/K, S/H
    CreditDebet, Sens, Segno, transaction type, type`),
  status: list('status, state, Info, Statut, État, Stato, Estado'),
};

export type Headed = keyof typeof HEADINGS;

/** These name the statement's own account at some banks, and the other party's at others. */
export const EITHER_ACCOUNT = list('IBAN, Kontonummer, Konto, Kontonr, Conto, Cuenta, Conta, Tilinumero, Számlaszám');

/** Headings that only a bank gives. */
export const BANKS_OWN = [
  ...VALUE_DATES.filter((heading) => !['Valuta', 'Wert'].includes(heading)),
  ...BOOKING_DATES.filter((heading) => !/^(book|post|date posted|entry|accounting|Buchung$)/.test(heading)),
  ...list(`
    Verwendungszweck, Auftragskonto, Tegenrekening, Tegenrekeningnummer, Naam tegenpartij, Mededelingen, sort code
    counterparty, counterparty name, counterparty IBAN, partner IBAN, beneficiary IBAN, started date, check number
    check or slip #`),
];

/** A part of a heading that speaks of an amount, and one that makes it some other amount than the one booked. */
export const AMOUNT_WORD = /amount|betrag|bedrag|montant|importo|importe|belopp|beløb|beløp|kwota|castka|osszeg/;
export const FOREIGN_MONEY = /orig|foreign|local|fremd|ursprung|oorspr|instructed|puvodn|etrang/;
export const OTHER_MONEY = new RegExp(
  `${FOREIGN_MONEY.source}|fee|gebuhr|frais|commis|tax|vat|mwst|btw|rate|kurs|koers|taux|cambio|limit`,
);

const SYMBOLS: Readonly<Record<string, string>> = {
  '€': 'EUR',
  '£': 'GBP',
  zł: 'PLN',
  Kč: 'CZK',
  Ft: 'HUF',
  EURO: 'EUR',
  EUROS: 'EUR',
};
let codes: Set<string> | undefined;

/** The currency that a text is: its code, or a symbol that only one currency has. */
export function currencyCalled(text: string): string | undefined {
  codes ??= new Set(Intl.supportedValuesOf('currency'));
  return codes.has(text) ? text : (SYMBOLS[text] ?? SYMBOLS[text.toUpperCase()]);
}

export const headingKey = (heading: string): string => nameKey(heading.normalize('NFD').replace(/\p{M}/gu, ''));

/** A statement of one account often has its currency only in a heading: `Amount (GBP)`, `Betrag in EUR`. */
export function withoutUnit(heading: string): { key: string; unit: string | undefined } {
  const [, name = '', written = ''] =
    /^(.+?)(?: in| en)?[ (_[]+(\w{3,5}|[€£$]|zł|Kč)[)\]]?$/.exec(heading.trim()) ?? [];
  const unit = currencyCalled(written);
  return { key: headingKey(unit || written === '$' ? name : heading), unit };
}
