import { groupedBy } from '../../core/groups.js';
import { type Relation, sql } from '../../core/sql.js';
import type { Session } from '../../duckdb/session.js';
import type { ParsedRows } from './parser.js';

type Answer = Map<number, { member: number }[]>;

/** Gives a function from a member of a pool to its rows. */
export function rowsByMember(session: Session, pooled: Relation): (member: number) => ParsedRows {
  const answers = new Map<string, Promise<Answer>>();
  const answerTo = async (query: Relation): Promise<Answer> =>
    groupedBy(await session.all<{ member: number }>(query), ({ member }) => [member]);

  return (member) => ({
    rows: sql`FROM ${pooled} WHERE member = ${member}`,
    async ask<Row>(queryOf: (rows: Relation) => Relation): Promise<Row[]> {
      const query = queryOf(pooled);
      const answer = answers.get(query.text) ?? answerTo(query);
      answers.set(query.text, answer);
      return ((await answer).get(member) ?? []).map(({ member: _member, ...row }) => row as Row);
    },
  });
}

/** The same for a file that is parsed alone. */
export const rowsAlone = (session: Session, rows: Relation): ParsedRows =>
  rowsByMember(session, sql`SELECT *, 0 AS member FROM ${rows}`)(0);
