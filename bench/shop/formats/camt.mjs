import { isoDate } from '../calendar.mjs';
import { dailyStatements } from './statements.mjs';
import { cut, major } from './text.mjs';

const NAMESPACE = 'urn:iso:std:iso:20022:tech:xsd:camt.053.001.02';

const escaped = (text) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');

/** `tag('A/B', content)` is `<A><B>content</B></A>`. */
function tag(path, ...content) {
  return path.split('/').reduceRight((inner, name) => `<${name}>${inner}</${name}>`, content.join(''));
}

function money(minor, currency) {
  return `<Amt Ccy="${currency}">${major(Math.abs(minor))}</Amt>${tag('CdtDbtInd', minor < 0 ? 'DBIT' : 'CRDT')}`;
}

function entry({ id, at, amount, party, text }, currency) {
  const isDebit = amount < 0;
  const remittance = cut(text, 140).map((piece) => tag('Ustrd', escaped(piece)));
  return tag(
    'Ntry',
    money(amount, currency),
    tag('Sts', 'BOOK'),
    tag('BookgDt/Dt', isoDate(at)),
    tag('ValDt/Dt', isoDate(at)),
    tag('AcctSvcrRef', id),
    tag('BkTxCd/Domn', tag('Cd', 'PMNT'), tag('Fmly', tag('Cd', isDebit ? 'ICDT' : 'RCDT'), tag('SubFmlyCd', 'ESCT'))),
    tag(
      'NtryDtls/TxDtls',
      tag('Refs/EndToEndId', 'NOTPROVIDED'),
      tag(`RltdPties/${isDebit ? 'Cdtr' : 'Dbtr'}/Nm`, escaped(party)),
      text && tag('RmtInf', ...remittance),
    ),
  );
}

function statement({ day, number, opening, closing, lines }, { bank, currency }) {
  const date = isoDate(day);
  const balance = (code, minor) => tag('Bal', tag('Tp/CdOrPrtry/Cd', code), money(minor, currency), tag('Dt/Dt', date));
  return tag(
    'Stmt',
    tag('Id', `STMT-${date}`),
    tag('ElctrncSeqNb', number),
    tag('CreDtTm', `${date}T23:30:00`),
    tag('Acct', tag('Id/IBAN', bank.account), tag('Ccy', currency)),
    balance('OPBD', opening),
    balance('CLBD', closing),
    lines.map((line) => `\n${entry(line, currency)}`).join(''),
  );
}

export function camt053(lines, profile, span) {
  const made = isoDate(span.end);
  const header = tag('GrpHdr', tag('MsgId', `CAMT-${made}`), tag('CreDtTm', `${made}T00:30:00`));
  const statements = dailyStatements(lines, span).map((each) => `\n${statement(each, profile)}`);
  const body = tag('BkToCstmrStmt', header, ...statements);
  return `<?xml version="1.0" encoding="UTF-8"?>\n<Document xmlns="${NAMESPACE}">${body}</Document>\n`;
}
