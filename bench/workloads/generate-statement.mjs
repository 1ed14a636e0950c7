// A year of one account, as camt.053 with a statement for each day, and as a German bank's CSV.
import { appendFileSync, writeFileSync } from 'node:fs';

const ACCOUNT = 'DE89370400440532013000';
const DAYS = 365;

const major = (minor, mark) =>
  `${Math.trunc(Math.abs(minor) / 100)}${mark}${String(Math.abs(minor) % 100).padStart(2, '0')}`;
const money = (minor) =>
  `<Amt Ccy="EUR">${major(minor, '.')}</Amt><CdtDbtInd>${minor < 0 ? 'DBIT' : 'CRDT'}</CdtDbtInd>`;
const balance = (code, minor, day) =>
  `<Bal><Tp><CdOrPrtry><Cd>${code}</Cd></CdOrPrtry></Tp>${money(minor)}<Dt><Dt>${day}</Dt></Dt></Bal>`;

function entry({ id, minor, party, text }, day) {
  const role = minor < 0 ? 'Cdtr' : 'Dbtr';
  return (
    `<Ntry>${money(minor)}<Sts>BOOK</Sts><BookgDt><Dt>${day}</Dt></BookgDt><ValDt><Dt>${day}</Dt></ValDt>` +
    `<AcctSvcrRef>${id}</AcctSvcrRef><NtryDtls><TxDtls><RltdPties><${role}><Nm>${party}</Nm></${role}></RltdPties>` +
    `<RmtInf><Ustrd>${text}</Ustrd></RmtInf></TxDtls></NtryDtls></Ntry>\n`
  );
}

function row({ minor, party, text, after }, day) {
  const signed = (value) => `${value < 0 ? '-' : ''}${major(value, ',')}`;
  return `${ACCOUNT};${day.split('-').reverse().join('.')};${party};${text};${signed(minor)};EUR;${signed(after)}\n`;
}

/** Writes the same lines to both paths, and gives their sum. One line in five is a debit. */
export function generateStatement({ camt, csv }, count) {
  writeFileSync(
    camt,
    '<?xml version="1.0" encoding="UTF-8"?>\n<Document xmlns="urn:iso:std:iso:20022:tech:xsd:camt.053.001.02">',
  );
  appendFileSync(camt, '<BkToCstmrStmt><GrpHdr><MsgId>1</MsgId><CreDtTm>2026-01-01T00:00:00</CreDtTm></GrpHdr>\n');
  writeFileSync(
    csv,
    'IBAN Auftragskonto;Buchungstag;Name Zahlungsbeteiligter;Verwendungszweck;Betrag;Waehrung;Saldo\n',
  );
  let [number, after] = [0, 0];
  for (let index = 0; index < DAYS; index++) {
    const day = new Date(Date.UTC(2025, 0, 1 + index)).toISOString().slice(0, 10);
    const opening = after;
    const lines = [];
    while (number < (count * (index + 1)) / DAYS) {
      number++;
      const minor = (100 + ((number * 7919) % 49_999)) * (number % 5 === 0 ? -1 : 1);
      after += minor;
      lines.push({
        id: `B${number}`,
        minor,
        after,
        party: `Customer ${number % 9973}`,
        text: `Invoice R-${number} of ${day}`,
      });
    }
    const head = `<Stmt><Id>${day}</Id><Acct><Id><IBAN>${ACCOUNT}</IBAN></Id><Ccy>EUR</Ccy></Acct>`;
    const entries = lines.map((line) => entry(line, day)).join('');
    appendFileSync(camt, `${head}${balance('OPBD', opening, day)}${balance('CLBD', after, day)}\n${entries}</Stmt>\n`);
    appendFileSync(csv, lines.map((line) => row(line, day)).join(''));
  }
  appendFileSync(camt, '</BkToCstmrStmt></Document>\n');
  return after;
}
