/** The words, in lower case, with which statements say which way a line's money went. */

export const DEBIT_WORDS = [
  ...['-', 'd', 'dr', 'db', 'dbt', 'dbit', 'debit', 'out', 'outgoing', 'outflow', 'paid out', 'money out'],
  ...['withdrawal', 'withdrawals', 'expense'],
  ...['s', 'soll', 'belastung', 'ausgang', 'ausgabe'],
  ...['af', 'debet', 'debets', 'deebet', 'debetas', 'uttag'],
  ...['débit', 'débito', 'debito', 'debe', 'cargo', 'dare', 'addebito', 'uscita'],
  ...['obciążenie', 'terhelés', 'kiadás', 'дебет'],
];

export const CREDIT_WORDS = [
  ...['+', 'c', 'cr', 'crdt', 'credit', 'in', 'incoming', 'inflow', 'paid in', 'money in'],
  ...['deposit', 'deposits', 'income'],
  ...['h', 'haben', 'gutschrift', 'eingang', 'einnahme'],
  ...['bij', 'k', 'kredit', 'kredīts', 'kreedit', 'kreditas', 'insättning'],
  ...['crédit', 'crédito', 'credito', 'haber', 'abono', 'avere', 'accredito', 'entrata'],
  ...['uznanie', 'jóváírás', 'bevétel', 'кредит'],
];

/** A line in one of these states has moved no money, and a later statement may list it again as booked. */
export const UNBOOKED_WORDS = [
  ...['pending', 'reverted', 'declined', 'failed', 'cancelled', 'canceled', 'rejected', 'reserved', 'scheduled'],
  ...['processing', 'on hold'],
  ...['vorgemerkt', 'umsatz vorgemerkt', 'ausstehend', 'abgelehnt', 'in behandeling', 'geweigerd'],
  ...['en attente', 'refusé', 'annulé', 'in sospeso', 'non contabilizzato', 'rifiutato', 'pendiente', 'pendente'],
  ...['reserverat', 'reservert', 'venter', 'afventer', 'oczekująca'],
];
