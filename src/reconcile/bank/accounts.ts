// Which files speak of the same account. Formats spell an account differently, and many tables do not name it.
import { integers, type Relation, sql } from '../../core/sql.js';
import type { Session } from '../../duckdb/session.js';

/** What one file says of one account. */
interface Source {
  file: number;
  /** Empty if the file does not name the account. */
  spelling: string;
}

/** A source that names no account, with another whose lines agree with its own. */
interface Agreement {
  file: number;
  otherFile: number;
  otherSpelling: string;
}

/** A shorter number could stand in any other by chance. */
const MIN_NUMBER_LENGTH = 4;
/** The national check digits that end a French, Belgian or Portuguese IBAN. */
const MAX_CHECK_DIGITS = 2;

const plain = (spelling: string): string => spelling.toUpperCase().replace(/[^\p{L}\p{N}]/gu, '');
const isIban = (spelling: string): boolean => /^[A-Z]{2}\d{2}[A-Z\d]{11,30}$/.test(plain(spelling));

/** The parts of a spelling such as `37040044/0532013000EUR`, without its currency, its BIC and zeros that pad it. */
function partsOf(spelling: string): string[] {
  const parts = spelling.split('/').map((part) => plain(part).replace(/(?<=\d)[A-Z]{3}$/, ''));
  return parts.filter((part) => /\d/.test(part)).map((part) => part.replace(/^0+(?=.)/, ''));
}

/** Whether `short` can be a way to write the account that `long` names. */
function isSpellingOf(short: string, long: string): boolean {
  if (plain(short) === plain(long)) return true;
  const [parts, longParts] = [partsOf(short), partsOf(long)];
  const [number, longNumber] = [parts.at(-1), longParts.at(-1)];
  if (!number || !longNumber || !parts.every((part) => longParts.join('/').includes(part))) return false;
  if (number === longNumber) return true;
  // A number that only ends like another is its short form if a bank's code stands before it there.
  if (number.length < MIN_NUMBER_LENGTH || longNumber.length < number.length + MIN_NUMBER_LENGTH) return false;
  const checkDigits = isIban(longNumber) && /^(FR|MC|BE|PT)/.test(longNumber) ? MAX_CHECK_DIGITS : 0;
  return longNumber.endsWith(number) || longNumber.slice(0, longNumber.length - checkDigits).endsWith(number);
}

const fullestFirst = (one: string, other: string): number =>
  Number(isIban(other)) - Number(isIban(one)) || plain(other).length - plain(one).length || (one < other ? 1 : -1);

/** The fullest spelling of each account. A short one that fits several accounts stays an account of its own. */
export function fullestSpellings(spellings: readonly string[]): Map<string, string> {
  const fullest = new Map<string, string>();
  const accounts: string[] = [];
  for (const spelling of [...new Set(spellings)].sort(fullestFirst)) {
    const [account, rival] = accounts.filter((long) => isSpellingOf(spelling, long));
    const name = account === undefined || rival !== undefined ? spelling : account;
    fullest.set(spelling, name);
    if (name === spelling) accounts.push(spelling);
  }
  return fullest;
}

/**
 * Two sources agree if, over the days that both cover, most lines of one are in the other too. A download can start or
 * end within a day, so a line that is missing on the other's first or last day is no disagreement. Within one dialect
 * the texts must be equal as well. The closest agreements come first.
 */
const agreements = (lines: Relation): Relation => sql`
  WITH line AS MATERIALIZED (
    SELECT file_position, coalesce(account, '') AS spelling, dialect, booked_on, currency, amount_minor,
      list(DISTINCT text_hash) AS texts
    FROM ${lines} GROUP BY ALL
  ),
  day AS (SELECT file_position, spelling, booked_on, count(*) AS lines FROM line GROUP BY ALL),
  span AS (SELECT file_position, spelling, min(booked_on) AS first_day, max(booked_on) AS last_day FROM day GROUP BY ALL),
  shared AS MATERIALIZED (
    SELECT one.file_position, one.spelling, other.file_position AS other_file, other.spelling AS other_spelling,
      booked_on, count(*) AS lines
    FROM line AS one JOIN line AS other USING (booked_on, currency, amount_minor)
    WHERE one.file_position <> other.file_position AND '' IN (one.spelling, other.spelling)
      AND (one.dialect <> other.dialect OR list_has_any(one.texts, other.texts))
    GROUP BY ALL
  ),
  pair AS (SELECT file_position, spelling, other_file, other_spelling, sum(lines) AS agreeing FROM shared GROUP BY ALL),
  judged AS (
    SELECT pair.*,
      coalesce(sum(day.lines - coalesce(shared.lines, 0)) FILTER (booked_on > first_day AND booked_on < last_day), 0) AS lacking
    FROM pair JOIN day USING (file_position, spelling)
    LEFT JOIN shared USING (file_position, spelling, other_file, other_spelling, booked_on)
    JOIN span ON span.file_position = pair.other_file AND span.spelling = pair.other_spelling
    GROUP BY ALL
  )
  SELECT if(spelling = '', file_position, other_file)::INTEGER AS file,
    if(spelling = '', other_file, file_position)::INTEGER AS "otherFile", spelling || other_spelling AS "otherSpelling"
  FROM judged WHERE agreeing > lacking ORDER BY agreeing DESC, "otherSpelling"`;

/** The account of each source that names none: its name, or else the number of one of its files. */
function unnamedAccounts(
  sources: readonly Source[],
  found: readonly Agreement[],
  fullest: ReadonlyMap<string, string>,
): Map<number, string | number> {
  const accounts = new Map<number, string | number>(sources.map(({ file }) => [file, file]));
  const rename = (from: string | number, to: string | number): void => {
    for (const [file, account] of accounts) if (account === from) accounts.set(file, to);
  };
  const namedLast = found.toSorted((one, other) => Number(one.otherSpelling > '') - Number(other.otherSpelling > ''));
  for (const { file, otherFile, otherSpelling } of namedLast) {
    const own = accounts.get(file) ?? file;
    const other = fullest.get(otherSpelling) ?? accounts.get(otherFile) ?? otherFile;
    if (typeof own === 'number' && own !== other) rename(own, other);
  }
  return accounts;
}

/**
 * For each `file_position` and `spelling` (empty where the file has none): the `account` in its fullest spelling, and an
 * `account_key` that also tells apart the accounts that no file names. `lines` have their `dialect`.
 */
export async function accountsOf(session: Session, lines: Relation, statements: Relation): Promise<Relation> {
  const sources = await session.all<Source>(sql`
    SELECT DISTINCT file_position::INTEGER AS file, coalesce(account, '') AS spelling
    FROM (SELECT file_position, account FROM ${statements} UNION ALL SELECT file_position, account FROM ${lines})
    ORDER BY ALL`);
  const fullest = fullestSpellings(sources.flatMap(({ spelling }) => spelling || []));
  const unnamed = sources.filter(({ spelling }) => spelling === '');
  const canAgree = unnamed.length > 0 && sources.some(({ file }) => file !== unnamed[0]?.file);
  const ofUnnamed = unnamedAccounts(unnamed, canAgree ? await session.all(agreements(lines)) : [], fullest);

  const accounts = sources.map(({ file, spelling }) => fullest.get(spelling) ?? ofUnnamed.get(file));
  const keys = new Map([...new Set(accounts)].map((account, key) => [account, key]));
  return session.materialize(sql`
    SELECT unnest(${integers(sources.map(({ file }) => file))}) AS file_position,
      unnest(${sources.map(({ spelling }) => spelling)}::VARCHAR[]) AS spelling,
      unnest(${accounts.map((account) => (typeof account === 'string' ? account : null))}::VARCHAR[]) AS account,
      unnest(${integers(accounts.map((account) => keys.get(account) ?? 0))}) AS account_key`);
}

/** Rows with a `file_position` and an `account`, with that account in its fullest spelling and its `account_key`. */
export const withAccounts = (rows: Relation, accounts: Relation): Relation => sql`
  SELECT listed.* REPLACE (known.account AS account), account_key
  FROM ${rows} AS listed JOIN ${accounts} AS known
    ON known.file_position = listed.file_position AND known.spelling = coalesce(listed.account, '')`;
