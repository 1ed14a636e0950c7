import { formatMoney } from '../../core/currencies.js';
import { badOption, InputError } from '../../core/errors.js';
import { option, words } from '../../core/phrases.js';
import { joinSql, type Relation, sql } from '../../core/sql.js';
import type { Session } from '../../duckdb/session.js';
import { jobOf } from '../../jobs/index.js';
import type { AuditOptions } from '../../runs/options.js';
import { readableRun } from '../../runs/readable-run.js';
import { listingOf } from '../../runs/report.js';
import { destinationOf, type OutputOptions } from '../../runs/run-job.js';
import { readingHome } from '../../runs/with-home.js';
import type { PopulationItem, PopulationName } from '../../steps/job-sampling.js';
import type { Home } from '../../store/home.js';
import { holdersOf, inRandomOrder, plainMethod, startOf, unitsToPick, weightedMethod, withUnits } from './draw.js';
import type { PopulationTotal, Sample } from './model.js';
import { writeSample } from './write.js';

export interface SampleOptions extends AuditOptions, OutputOptions {
  size: number;
  /** Any text or whole number. The same seed draws the same sample. */
  seed: string | number;
  /** Default: `orders`. */
  of?: PopulationName | undefined;
  /** Gives each unit of money the same chance, in place of each item. It needs a population in one currency. */
  weighted?: boolean | undefined;
  currency?: string | undefined;
  /** The first and the last day of the population, in the run's zone. */
  from?: string | undefined;
  to?: string | undefined;
  /** Default: the latest completed run. */
  run?: string | undefined;
}

const JOBS_SEARCHED = 100;

interface Drawing {
  /** The whole population, in the order that the method gives it. */
  ordered: Relation;
  picked: Relation;
  method: string;
  interval: bigint | null;
}

/** Draws a repeatable sample from a run, and traces each item to the files and lines that it came from. */
export async function sample(options: SampleOptions): Promise<Sample> {
  const { of = 'orders', signal } = options;
  const destination = destinationOf(options);
  return readingHome(options, async (home) => {
    const run = await readableRun(home, options.run ?? (await latestToSample(home)), options);
    const { sampling } = await jobOf(run).audit();
    const whole = await sampling?.population(home, run, of);
    if (!sampling || !whole) {
      const remedy = words`Choose another run with ${option('run')}, or another population with ${option('of')}.`;
      throw new InputError({ code: 'no_population', problem: `run ${run.id} has no table of ${of} to sample`, remedy });
    }
    if (destination) await home.publisher.check(destination);

    return home.tables.withSession(async (session) => {
      const population = await session.materialize(narrowed(whole.rows, options));
      const totals = await totalsOf(session, population);
      const description = [whole.description, ...limitsInWords(options)].join(', ');
      const { ordered, picked, method, interval } = draw(population, totals, { ...options, of });
      const items = await session.all<PopulationItem & { hits: number }>(sql`FROM ${picked}`);
      const traces = await sampling.traces(home, run, session, { of, items });
      const { cutoff, timezone } = listingOf(run);
      const result: Sample = {
        run: run.id,
        seal: home.runSeals.printed(run.id),
        cutoff,
        timezone,
        size: options.size,
        seed: String(options.seed),
        method,
        interval,
        population: { of, description, items: totals.reduce((sum, total) => sum + total.items, 0), totals },
        items: items.map((item, index) => ({ ...item, ...traces[index] }) as Sample['items'][number]),
        out: destination?.folder ?? null,
      };
      if (destination) await writeSample(home, session, result, ordered, destination);
      return result;
    }, signal);
  });
}

/** A job that has nothing to sample may have run since. With no run at all, asking for the latest says so. */
async function latestToSample(home: Home): Promise<string> {
  for (const id of home.runs.latestOfEachSeries(JOBS_SEARCHED)) {
    const run = home.runs.unlessFuture(home.runs.get(id));
    if ((await jobOf(run).audit()).sampling) return run.id;
  }
  return 'latest';
}

function narrowed(rows: Relation, { currency, from, to }: SampleOptions): Relation {
  const conditions = [
    sql`true`,
    ...(currency ? [sql`currency = ${currency}`] : []),
    ...(from ? [sql`day >= ${from}::DATE`] : []),
    ...(to ? [sql`day <= ${to}::DATE`] : []),
  ];
  return sql`
    SELECT id, record, currency, amount_minor, day::VARCHAR AS day, status FROM ${rows} WHERE ${joinSql(conditions, ' AND ')}`;
}

const limitsInWords = ({ currency, from, to }: SampleOptions): string[] => [
  ...(currency ? [`in ${currency}`] : []),
  ...(from ? [`dated ${from} or later`] : []),
  ...(to ? [`dated ${to} or earlier`] : []),
];

const totalsOf = (session: Session, population: Relation): Promise<PopulationTotal[]> =>
  session.all(sql`
    SELECT currency, count(*)::INTEGER AS items, coalesce(sum(amount_minor), 0)::BIGINT AS net_minor,
      coalesce(sum(abs(amount_minor)), 0)::BIGINT AS absolute_minor
    FROM ${population} GROUP BY currency ORDER BY currency`);

function draw(population: Relation, totals: readonly PopulationTotal[], options: SampleOptions): Drawing {
  const { size, of } = options;
  const seed = String(options.seed);
  if (totals.length === 0) {
    const problem = [`the run has no ${of === 'bank' ? 'bank lines' : of}`, ...limitsInWords(options)].join(', ');
    throw new InputError({ code: 'no_population', problem, remedy: 'Choose another population, or widen it.' });
  }
  if (!options.weighted) {
    const ordered = inRandomOrder(population, seed);
    const picked = sql`SELECT * EXCLUDE random_key, 1 AS hits FROM ${ordered} ORDER BY random_key LIMIT ${size}`;
    return { ordered, picked, method: plainMethod(seed, size), interval: null };
  }
  const total = moneyInOneCurrency(totals);
  const ordered = withUnits(population);
  const picked = holdersOf(ordered, unitsToPick(startOf(seed, total), total, size));
  return { ordered, picked, method: weightedMethod(seed, size, total), interval: total / BigInt(size) };
}

/** A yen and a euro cent are not equal units, and daybook invents no rate between them. */
function moneyInOneCurrency(totals: readonly PopulationTotal[]): bigint {
  const [only, ...others] = totals.filter(({ absolute_minor }) => absolute_minor > 0n);
  if (only && others.length === 0) return only.absolute_minor;
  if (!only) throw badOption('no item of the population has an amount', words`Leave out ${option('weighted')}.`);
  const sums = [only, ...others].map(
    ({ currency, absolute_minor }) => `${formatMoney(absolute_minor, currency ?? '')} ${currency}`,
  );
  throw badOption(
    `the population is in several currencies (${sums.join(', ')}), which cannot be weighed against each other`,
    words`Draw one sample for each, with ${option('currency')}.`,
  );
}
