import { spellDate } from '../calendar.mjs';
import { withoutAccents } from '../trade/customers.mjs';
import { dailyStatements } from './statements.mjs';
import { cut, major } from './text.mjs';

const side = (minor) => (minor < 0 ? 'D' : 'C');
const figure = (minor) => major(Math.abs(minor)).replace('.', ',');

function entry({ id, at, amount, party, text }) {
  const details = withoutAccents(`/${amount < 0 ? 'BENM' : 'ORDP'}//NAME/${party}/REMI/${text}`).toUpperCase();
  return [
    `:61:${spellDate(at, 'YYMMDD')}${spellDate(at, 'MMDD')}${side(amount)}${figure(amount)}NTRFNONREF//${id}`,
    `:86:${cut(details, 65).join('\r\n')}`,
  ];
}

export function mt940(lines, { bank, currency }, span) {
  const balance = (day, minor) => `${side(minor)}${spellDate(day, 'YYMMDD')}${currency}${figure(minor)}`;
  const fields = dailyStatements(lines, span).flatMap(({ day, number, opening, closing, lines }) => [
    `:20:STMT${spellDate(day, 'YYMMDD')}`,
    `:25:${bank.account}`,
    `:28C:${number}/1`,
    `:60F:${balance(day, opening)}`,
    ...lines.flatMap(entry),
    `:62F:${balance(day, closing)}`,
    '-',
  ]);
  return `${fields.join('\r\n')}\r\n`;
}
