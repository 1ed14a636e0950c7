import { type Command, Option } from 'commander';
import type { Retention } from '../../audit/prune/retention.js';
import type { Format } from '../../files/write/format.js';
import {
  type CommonFlags,
  example,
  flagsOf,
  formatOption,
  jsonOption,
  positiveInteger,
  repeatable,
} from '../options.js';
import { perform } from '../perform.js';
import { printNote } from '../text.js';
import { RUN_ARGUMENT } from './runs.js';

const MIB = 1024 * 1024;

export function addAuditCommands(program: Command): void {
  const add = (usage: string, description: string, ...examples: string[]): Command =>
    program
      .command(usage)
      .summary(description.split('\n')[0] ?? '')
      .description(description)
      .addOption(jsonOption())
      .addHelpText('after', example(...examples));
  const runOption = (): Option => new Option('--run <run>', `${RUN_ARGUMENT} (default: the latest completed run)`);
  const limitOption = (description: string): Option =>
    new Option('--limit <n>', description).argParser(positiveInteger);

  add('explain', 'trace an order, capture, refund, payout or break to its source rows', 'daybook explain A-1005')
    .argument('<id>', 'the id, as it is in the files')
    .addOption(runOption())
    .action((id, _flags, command) => explain(id, flagsOf(command)));

  add('diff', 'show what changed between two runs, and why', 'daybook diff latest latest')
    .argument('<before>', RUN_ARGUMENT)
    .argument('<after>', 'the run to compare it with')
    .addOption(limitOption('list at most this many changed orders or rows (default: 20, or 10000 with --json)'))
    .action((before, after, _flags, command) => diff(before, after, flagsOf(command)));

  add(
    'sql',
    'query the result and intermediate tables of a run\nIt runs one SELECT. "SHOW TABLES" lists the tables.',
    'daybook sql "SELECT status, count(*) FROM orders GROUP BY ALL"',
  )
    .argument('<query>', "in DuckDB's dialect")
    .addOption(runOption())
    .addOption(limitOption('give at most this many rows (default: 10000)'))
    .option('--timeout <seconds>', 'stop the query after this long (default: 60)', positiveInteger)
    .action((text, _flags, command) => sql(text, flagsOf(command)));

  add(
    'replay',
    'compute a run or a bundle again from its evidence, and compare\nIt exits with status 3 if any row differs.',
    'daybook replay latest',
    'daybook replay latest --cutoff 2026-01-15',
  )
    .argument('<run>', `${RUN_ARGUMENT}; or the path of a bundle`)
    .option('--cutoff <time>', 'ask the same evidence about another moment')
    .option('--seal <seal>', "check that this is the run's seal, or a later one of its chain")
    .option('--out <dir>', 'write the replayed tables to this folder')
    .addOption(formatOption())
    .addOption(limitOption('show at most this many differing rows of each table (default: 20)'))
    .option('--max-size <MiB>', 'the most that a bundle may unpack to (default: 200 times its size)', positiveInteger)
    .action((run, _flags, command) => replay(run, flagsOf(command)));

  add(
    'verify',
    'check the seals and every stored byte\nIt exits with status 3 if anything is damaged, and says how to recover.',
    'daybook verify',
  )
    .addOption(repeatable('--seal <seal>', 'a seal that was kept elsewhere, and must be in the chain'))
    .option('--repair', 'rebuild damaged checkpoints, and restore evidence whose original is unchanged')
    .action((_flags, command) => verify(flagsOf(command)));

  add(
    'bundle',
    'write one zip from which anyone can check a run\nIt holds the raw input files, with any personal data in them.',
    'daybook bundle latest --out january.zip',
  )
    .argument('<run>', RUN_ARGUMENT)
    .requiredOption('--out <file>', 'the zip to write')
    .action((run, _flags, command) => bundle(run, flagsOf(command)));

  add(
    'prune',
    'remove the runs that no retention rule keeps\nEach rule applies to each job. With no rule, nothing is removed.',
    'daybook prune --keep-days 90 --keep-monthly 84 --dry-run',
  )
    .option('--keep-last <n>', 'keep the last n completed runs', positiveInteger)
    .option('--keep-days <n>', 'keep the runs that started in the last n days', positiveInteger)
    .option('--keep-monthly <n>', 'keep the closing run of each of the last n months', positiveInteger)
    .option('--dry-run', 'say what would be removed, and remove nothing')
    .action((_flags, command) => prune(flagsOf(command)));

  add('backup', 'copy the home as of one moment, even while jobs run', 'daybook backup backups/2026-02-01')
    .argument('<dir>', 'a new or empty folder')
    .action((folder, _flags, command) => backup(folder, flagsOf(command)));
}

async function explain(id: string, flags: CommonFlags & { run?: string }): Promise<void> {
  const library = await import('../../audit/explain.js');
  const { describeExplanation } = await import('../summaries/audit/explain.js');
  await perform(flags, (options) => library.explain(id, { ...options, run: flags.run }), describeExplanation);
}

async function diff(before: string, after: string, flags: CommonFlags & { limit?: number }): Promise<void> {
  const library = await import('../../audit/diff.js');
  const { describeDiff } = await import('../summaries/audit/diff.js');
  const limit = flags.limit ?? (flags.json ? undefined : 20);
  await perform(flags, (options) => library.diff(before, after, { ...options, limit }), describeDiff);
}

async function sql(
  text: string,
  flags: CommonFlags & { run?: string; limit?: number; timeout?: number },
): Promise<void> {
  const { query } = await import('../../audit/sql/index.js');
  const { describeRows } = await import('../text.js');
  const settings = { run: flags.run, limit: flags.limit, timeoutSeconds: flags.timeout };
  const result = await perform(
    flags,
    (options) => query(text, { ...options, ...settings }),
    ({ columns, rows }) => [
      describeRows(
        columns.map(({ name }) => name),
        rows,
      ),
    ],
  );
  if (result.truncated) printNote(`only the first ${result.rows.length} rows are given; see --limit.`);
}

interface ReplayFlags extends CommonFlags {
  cutoff?: string;
  seal?: string;
  out?: string;
  format?: Format;
  limit?: number;
  maxSize?: number;
}

async function replay(run: string, flags: ReplayFlags): Promise<void> {
  const library = await import('../../audit/replay/index.js');
  const { describeReplay } = await import('../summaries/audit/replay.js');
  const maxBytes = flags.maxSize && flags.maxSize * MIB;
  await perform(flags, (options) => library.replay(run, { ...flags, ...options, maxBytes }), describeReplay);
}

async function verify(flags: CommonFlags & { seal?: string[]; repair?: boolean }): Promise<void> {
  const library = await import('../../audit/verify/index.js');
  const { describeVerification } = await import('../summaries/audit/store.js');
  const settings = { seals: flags.seal, repair: flags.repair };
  await perform(
    flags,
    (options) => library.verify({ ...options, ...settings }),
    (result) => describeVerification(result, flags.seal?.length ?? 0),
  );
}

async function bundle(run: string, flags: CommonFlags & { out: string }): Promise<void> {
  const library = await import('../../audit/bundle/write.js');
  const { describeBundle, RAW_INPUTS } = await import('../summaries/audit/store.js');
  await perform(flags, (options) => library.bundle(run, { ...options, out: flags.out }), describeBundle);
  if (flags.json) printNote(RAW_INPUTS);
}

async function prune(flags: CommonFlags & Retention & { dryRun?: boolean }): Promise<void> {
  const library = await import('../../audit/prune/index.js');
  const { describePruning } = await import('../summaries/audit/store.js');
  await perform(flags, (options) => library.prune({ ...flags, ...options }), describePruning);
}

async function backup(folder: string, flags: CommonFlags): Promise<void> {
  const library = await import('../../audit/backup.js');
  const { describeBackup } = await import('../summaries/audit/store.js');
  await perform(flags, (options) => library.backup(folder, options), describeBackup);
}
