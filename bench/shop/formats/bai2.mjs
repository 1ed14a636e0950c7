import { spellDate } from '../calendar.mjs';
import { sum } from '../luck.mjs';
import { withoutAccents } from '../trade/customers.mjs';
import { dailyStatements } from './statements.mjs';
import { cut } from './text.mjs';

const [ACH_CREDIT, ACH_DEBIT] = [165, 455];

function detail({ id, amount, party, text }) {
  const [first, ...rest] = cut(withoutAccents(`ORIG CO NAME=${party} ADDENDA=${text}`).toUpperCase(), 76);
  const record = `16,${amount < 0 ? ACH_DEBIT : ACH_CREDIT},${Math.abs(amount)},Z,${id},,${first}`;
  return [record, ...rest.map((piece) => `88,${piece}`)];
}

/** A trailer has the sum of the amounts above it, and the number of records with itself. */
function group({ day, opening, closing, lines }, { bank, currency }) {
  const total = opening + closing + sum(lines, ({ amount }) => Math.abs(amount));
  const account = [`03,${bank.account},${currency},010,${opening},,,015,${closing},,/`, ...lines.flatMap(detail)];
  const records = [
    `02,TEALEAF,000000000,1,${spellDate(day, 'YYMMDD')},2400,${currency},2/`,
    ...account,
    `49,${total},${account.length + 1}/`,
    `98,${total},1,${account.length + 3}/`,
  ];
  return { total, records };
}

export function bai2(lines, profile, span) {
  const groups = dailyStatements(lines, span).map((statement) => group(statement, profile));
  const records = groups.flatMap((each) => each.records);
  const header = `01,000000000,TEALEAF,${spellDate(span.end, 'YYMMDD')},0600,1,,,2/`;
  const trailer = `99,${sum(groups, ({ total }) => total)},${groups.length},${records.length + 2}/`;
  return `${[header, ...records, trailer].join('\n')}\n`;
}
