import { type CalendarName, fillDays } from '../../core/calendars.js';
import { badOption } from '../../core/errors.js';
import { option, words } from '../../core/phrases.js';
import { type Relation, sql } from '../../core/sql.js';
import { together } from '../../core/together.js';
import type { Session } from '../../duckdb/session.js';
import { runStep, type StepContext } from '../../steps/step.js';
import { inputRows, type Parsed, parsedFiles, rowCount } from '../results/input.js';
import { checkAdjustments, redatePromises } from '../rules/checks.js';
import { blocksOf, calendarOf, corrections, newDays, rowsByCohort, spreadDebits, withDays } from '../rules/redate.js';
import { summarizeRedating } from '../rules/redate-summary.js';
import { CARD_RULES, type RedateSettings } from '../rules/settings.js';
import { addFunctions } from './add-functions.js';

/** Finds the debits that move, and where to. */
export async function spreadCardDebits(context: StepContext<RedateSettings>, inputId: number): Promise<number> {
  const { home, run } = context;
  const { settings } = run.request;
  const input: Parsed = home.checkpoints.get(inputId);
  const [ownCalendar, ...others] = parsedFiles(home, run.id, 'calendar');
  if (others.length > 0) {
    throw badOption(
      words`${option('calendar')} names ${others.length + 1} files`,
      'Give one file that lists all the closed days.',
    );
  }

  const dependsOn = { input: input.key, calendar: ownCalendar?.key, settings };
  const moves = await runStep(
    context,
    { name: 'spread', version: CARD_RULES, dependsOn },
    async ({ session, save }) => {
      await addFunctions(session);
      const asRead = await inputRows(home, input);
      const rows = withDays(asRead, await save('corrections', corrections(asRead, settings)));
      const calendar = ownCalendar
        ? await home.checkpoints.read(ownCalendar, 'rows')
        : await builtInCalendar(session, settings.profile.calendar, rows);
      const blocks = await session.materialize(blocksOf(calendar));
      const rowsInBlocks = await session.materialize(rowsByCohort(rows, blocks, settings));
      await save('moves', spreadDebits(rowsInBlocks, blocks, settings));
      return {};
    },
  );
  return moves.id;
}

async function builtInCalendar(session: Session, name: CalendarName, rows: Relation): Promise<Relation> {
  const { days } = await session.one<{ days: number[] | null }>(sql`
    SELECT list((day - DATE '1970-01-01')::INTEGER) AS days FROM (SELECT DISTINCT day FROM ${rows} WHERE day IS NOT NULL)`);
  return calendarOf(fillDays(name, days ?? []));
}

/** Gives each row its new date. */
export async function adjustDates(
  context: StepContext<RedateSettings>,
  ids: { input: number; moves: number },
): Promise<void> {
  const { home, run } = context;
  const { settings } = run.request;
  const input: Parsed = home.checkpoints.get(ids.input);
  const moves = home.checkpoints.get(ids.moves);
  await runStep(context, { name: 'adjust', version: CARD_RULES, dependsOn: moves.key }, async ({ session, save }) => {
    const rows = await inputRows(home, input);
    const corrected = withDays(rows, await home.checkpoints.read(moves, 'corrections'));
    const adjustments = await save(
      'adjustments',
      newDays(withDays(corrected, await home.checkpoints.read(moves, 'moves'))),
    );
    // Each pairs rows by their place, which takes one thread.
    const [, tally] = await together([
      session.alongside((own) => checkAdjustments(own, rows, adjustments, redatePromises(settings))),
      summarizeRedating(session, rows, adjustments, settings),
    ]);
    return { ...tally, correctedRows: rowCount(moves, 'corrections') };
  });
}
