import { type Command, Option } from 'commander';
import type { OpenOptions } from '../../audit/open.js';
import {
  BUNDLE_OPTIONS,
  DIFF_OPTIONS,
  EXPLAIN_OPTIONS,
  OPEN_OPTIONS,
  PRUNE_OPTIONS,
  QUERY_OPTIONS,
  REPLAY_OPTIONS,
  SAMPLE_OPTIONS,
  VERIFY_OPTIONS,
} from '../../audit/options.js';
import type { Schema } from '../../core/options/schema.js';
import { addFlags, optionsFrom } from '../flags.js';
import { type CommonFlags, example, flagsOf, jsonOption, positiveInteger } from '../options.js';
import { perform } from '../perform.js';
import { printNote } from '../text.js';
import { RUN_ARGUMENT } from './runs.js';

const MIB = 1024 * 1024;

type BundleFlags = CommonFlags & { maxSize?: number };

const maxSizeOption = (): Option =>
  new Option(
    '--max-size <MiB>',
    'Refuse a bundle that unpacks to more than this. (default: 200 times its size)',
  ).argParser(positiveInteger);

async function unpacking({ maxSize }: BundleFlags): Promise<Pick<OpenOptions, 'maxBytes' | 'askPassphrase'>> {
  const { askPassphrase } = await import('../passphrase.js');
  return { maxBytes: maxSize && maxSize * MIB, askPassphrase };
}

export function addAuditCommands(program: Command): void {
  const add = (usage: string, schema: Schema, description: string, ...examples: string[]): Command =>
    addFlags(program.command(usage), schema)
      .summary(description.split('\n')[0] ?? '')
      .description(description.replace('\n', '.\n'))
      .addOption(jsonOption())
      .addHelpText('after', example(...examples));

  add(
    'explain',
    EXPLAIN_OPTIONS,
    'trace an order, capture, refund, payout or break to its source rows',
    'daybook explain A-1005',
  )
    .argument('<id>', 'the id, as it is in the files')
    .action((id, _flags, command) => explain(id, flagsOf(command)));

  add('diff', DIFF_OPTIONS, 'show what changed between two runs, and why', 'daybook diff latest latest')
    .argument('<before>', RUN_ARGUMENT)
    .argument('<after>', 'the run to compare it with')
    .action((before, after, _flags, command) => diff(before, after, flagsOf(command)));

  add(
    'sql',
    QUERY_OPTIONS,
    'query the result and intermediate tables of a run\nIt runs one SELECT. "SHOW TABLES" lists the tables.',
    'daybook sql "SELECT status, count(*) FROM orders GROUP BY ALL"',
  )
    .argument('<query>', "a SELECT in DuckDB's dialect")
    .action((text, _flags, command) => sql(text, flagsOf(command)));

  add(
    'replay',
    REPLAY_OPTIONS,
    'compute a run or a bundle again from its evidence, and compare\nIt exits with status 3 if any row differs.',
    'daybook replay latest',
    'daybook replay latest --cutoff 2026-01-15',
  )
    .argument('<run>', `${RUN_ARGUMENT}; or the path of a bundle`)
    .addOption(maxSizeOption())
    .action((run, _flags, command) => replay(run, flagsOf(command)));

  add(
    'verify',
    VERIFY_OPTIONS,
    'check the seals and every stored byte\nIt exits with status 3 if anything is damaged, and says how to recover.',
    'daybook verify',
  ).action((_flags, command) => verify(flagsOf(command)));

  add(
    'bundle',
    BUNDLE_OPTIONS,
    'write one zip from which anyone can check a run or a closed month\nIt holds the raw input files, with any personal data in them.',
    'daybook bundle latest --out january.zip',
  )
    .argument('<run>', `${RUN_ARGUMENT}; or a closed month, such as 2026-01`)
    .action((run, _flags, command) => bundle(run, flagsOf(command)));

  add(
    'open',
    OPEN_OPTIONS,
    'check a bundle, and make a read-only home of it\nThe home must be new. explain, sql, breaks, sample, verify and serve then work in it.',
    'daybook open january.zip --home audit',
  )
    .argument('<bundle>', 'the file that "daybook bundle" wrote')
    .addOption(maxSizeOption())
    .action((file, _flags, command) => open(file, flagsOf(command)));

  add(
    'sample',
    SAMPLE_OPTIONS,
    'draw a repeatable sample, and trace each item to its files and lines',
    'daybook sample --size 25 --seed audit-2026',
    'daybook sample --size 25 --seed audit-2026 --of payments --out sample',
  ).action((_flags, command) => sample(flagsOf(command)));

  add(
    'prune',
    PRUNE_OPTIONS,
    'remove the runs that no retention rule keeps\nEach rule applies to each job. With no rule, nothing is removed.',
    'daybook prune --keep-days 90 --keep-monthly 84 --dry-run',
  ).action((_flags, command) => prune(flagsOf(command)));

  add('backup', {}, 'copy the home as of one moment, even while jobs run', 'daybook backup backups/2026-02-01')
    .argument('<dir>', 'a new or empty folder')
    .action((folder, _flags, command) => backup(folder, flagsOf(command)));
}

async function explain(id: string, flags: CommonFlags): Promise<void> {
  const library = await import('../../audit/explain.js');
  const { describeExplanation } = await import('../summaries/audit/explain.js');
  await perform(
    flags,
    (options) => library.explain(id, { ...optionsFrom(EXPLAIN_OPTIONS, flags), ...options }),
    describeExplanation,
  );
}

async function diff(before: string, after: string, flags: CommonFlags): Promise<void> {
  const library = await import('../../audit/diff.js');
  const { describeDiff } = await import('../summaries/audit/diff.js');
  const limit = optionsFrom(DIFF_OPTIONS, flags).limit ?? (flags.json ? undefined : 20);
  await perform(flags, (options) => library.diff(before, after, { ...options, limit }), describeDiff);
}

async function sql(text: string, flags: CommonFlags): Promise<void> {
  const { query } = await import('../../audit/sql/index.js');
  const { describeRows } = await import('../text.js');
  const settings = optionsFrom(QUERY_OPTIONS, flags);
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

async function replay(run: string, flags: BundleFlags): Promise<void> {
  const library = await import('../../audit/replay/index.js');
  const { describeReplay } = await import('../summaries/audit/replay.js');
  const settings = { ...optionsFrom(REPLAY_OPTIONS, flags), ...(await unpacking(flags)) };
  await perform(flags, (options) => library.replay(run, { ...options, ...settings }), describeReplay);
}

async function verify(flags: CommonFlags): Promise<void> {
  const library = await import('../../audit/verify/index.js');
  const { describeVerification } = await import('../summaries/audit/store.js');
  const settings = optionsFrom(VERIFY_OPTIONS, flags);
  await perform(
    flags,
    (options) => library.verify({ ...options, ...settings }),
    (result) => describeVerification(result, settings.seals?.length ?? 0),
  );
}

async function bundle(run: string, flags: CommonFlags): Promise<void> {
  const library = await import('../../audit/bundle/write.js');
  const { describeBundle, RAW_INPUTS } = await import('../summaries/audit/store.js');
  const { askNewPassphrase } = await import('../passphrase.js');
  const settings = { ...optionsFrom(BUNDLE_OPTIONS, flags), askPassphrase: askNewPassphrase };
  const { encrypted } = await perform(
    flags,
    (options) => library.bundle(run, { ...options, ...settings }),
    describeBundle,
  );
  if (flags.json && !encrypted) printNote(RAW_INPUTS);
}

async function open(file: string, flags: BundleFlags): Promise<void> {
  const library = await import('../../audit/open.js');
  const { describeOpened } = await import('../summaries/audit/open.js');
  const settings = { ...optionsFrom(OPEN_OPTIONS, flags), ...(await unpacking(flags)) };
  await perform(
    flags,
    (options) => library.open(file, { ...options, ...settings }),
    (opened) => describeOpened(opened, flags),
  );
}

async function sample(flags: CommonFlags): Promise<void> {
  const library = await import('../../audit/sample/index.js');
  const { describeSample } = await import('../summaries/audit/sample.js');
  const settings = optionsFrom(SAMPLE_OPTIONS, flags);
  await perform(flags, (options) => library.sample({ ...options, ...settings }), describeSample);
}

async function prune(flags: CommonFlags): Promise<void> {
  const library = await import('../../audit/prune/index.js');
  const { describePruning } = await import('../summaries/audit/store.js');
  const settings = optionsFrom(PRUNE_OPTIONS, flags);
  await perform(flags, (options) => library.prune({ ...options, ...settings }), describePruning);
}

async function backup(folder: string, flags: CommonFlags): Promise<void> {
  const library = await import('../../audit/backup.js');
  const { describeBackup } = await import('../summaries/audit/store.js');
  await perform(flags, (options) => library.backup(folder, options), describeBackup);
}
