// Slow, obvious versions of both methods. They share no code with the product.
import { dateText, dayNumber } from './support.js';

export interface Row {
  txn_id: string | bigint | null;
  bank: string | null;
  card_type: string | null;
  kind: string | null;
  shop: string | null;
  amount: string | null;
  date: string | null;
  file_date: string | null;
}

const weekday = (date: string) => new Date(date).getUTCDay();

export function referenceLag(rows: Row[], threshold: number, cap: number) {
  const filed = rows.flatMap((row) => (row.file_date === null ? [] : dayNumber(row.file_date)));
  const age = (row: Row) => (filed.length === 0 || row.date === null ? null : Math.max(...filed) - dayNumber(row.date));
  const sample = rows.filter((row) => row.kind === 'debit' && (age(row) ?? 0) >= 28 && (age(row) ?? 0) <= threshold);
  return rows.map((row) => {
    const lag = age(row);
    const series = sample.filter((other) => other.bank === row.bank && other.card_type === row.card_type);
    if (row.kind !== 'debit' || lag === null || lag < 0 || lag > 28 || series.length === 0) {
      return { current_lag_calculated: lag, txns: null, txns_percent_fill: null, lag_adjustment: 1 };
    }
    const lags = series
      .filter((other) => other.file_date !== null && weekday(`${other.date}`) === weekday(`${row.date}`))
      .map((other) => Math.max(0, dayNumber(`${other.file_date}`) - dayNumber(`${other.date}`)))
      .filter((days) => days <= 28);
    const arrived = lags.filter((days) => days <= lag).length;
    return {
      current_lag_calculated: lag,
      txns: BigInt(lags.filter((days) => days === lag).length),
      txns_percent_fill: lags.length === 0 ? null : arrived / lags.length,
      lag_adjustment: lags.length === 0 ? 1 : Math.min(lags.length / arrived, cap),
    };
  });
}

function hash(id: Row['txn_id']) {
  if (id === null) return 42;
  const bytes = typeof id === 'string' ? Buffer.from(id) : Buffer.from(BigInt64Array.of(id).buffer);
  const wrap = (value: bigint) => BigInt.asUintN(32, value);
  const rotate = (value: bigint, bits: bigint) => wrap((value << bits) | (value >> (32n - bits)));
  let state = 42n;
  for (let at = 0; at < bytes.length; ) {
    const size = at + 4 <= bytes.length ? 4 : 1;
    const word = wrap(BigInt(bytes.readIntLE(at, size)) * 0xcc9e2d51n);
    state = wrap(rotate(state ^ wrap(rotate(word, 15n) * 0x1b873593n), 13n) * 5n + 0xe6546b64n);
    at += size;
  }
  state ^= BigInt(bytes.length);
  state = wrap((state ^ (state >> 16n)) * 0x85ebca6bn);
  state = wrap((state ^ (state >> 13n)) * 0xc2b2ae35n);
  return Number(BigInt.asIntN(32, state ^ (state >> 16n)));
}

function cents(amount: string | null) {
  const [, sign, whole = '0', fraction = ''] = /^(-?)(\d+)\.?(\d*)$/.exec(amount ?? '0') ?? [];
  const rounded = (BigInt(whole + fraction.padEnd(3, '0').slice(0, 3)) + 5n) / 10n;
  return sign ? -rounded : rounded;
}

/** The new dates, with only weekends and `holiday` closed. */
export function referenceRedate(rows: Row[], byRevenue: boolean, holiday: string) {
  const isClosed = (day: number) => weekday(dateText(day)) % 6 === 0 || dateText(day) === holiday;
  const fillDay = (day: number): number => (isClosed(day) ? fillDay(day + 1) : day);
  const sum = (some: Row[]) => some.reduce((total, row) => total + (byRevenue ? cents(row.amount) : 100n), 0n);
  return rows.map((row) => {
    if (row.card_type !== 'debit' || row.date === null || row.bank === null) return row.date;
    const end = fillDay(dayNumber(row.date));
    const block = [end - 3, end - 2, end - 1, end].filter((day) => fillDay(day) === end).map(dateText);
    const pool = rows.filter(
      (other) => other.bank === row.bank && other.shop === row.shop && block.includes(`${other.date}`),
    );
    const debits = pool.filter((other) => other.card_type === 'debit').sort((a, b) => hash(a.txn_id) - hash(b.txn_id));
    const total = sum(debits);
    if (total <= 0n) return row.date;

    const creditOn = (date: string) => sum(pool.filter((other) => other.card_type === 'credit' && other.date === date));
    let shares = block.map((date) => ({ date, share: creditOn(date) })).filter(({ share }) => share > 0n);
    if (shares.length === 0) shares = block.map((date) => ({ date, share: 1n }));
    const through = (count: number) => shares.slice(0, count).reduce((all, { share }) => all + share, 0n);
    const whole = through(shares.length);
    const running = sum(debits.slice(0, debits.indexOf(row) + 1));
    const first = shares.find((_, index) => (2n * total * through(index + 1) + whole) / (2n * whole) >= running);
    return (first ?? shares.at(-1))?.date;
  });
}
